"""The languages that bots are written in. Nothing outside a runtime's package depends on which.

`interface` says what a runtime supplies, and `registry` lists them. The `__init__` files here
import nothing, since a fork server loads them on its way to a guest.
"""
