"""WebAssembly bots: WASI preview 1 commands, run by wasmtime and timed in fuel.

In the host run `player` and `questions`; in a sandboxed child, `guest`. `instance`, `wasi`,
`console` and `files` are the module's world, there or `in_process`. `building` and `toolchains`
run only on an author's machine.
"""
