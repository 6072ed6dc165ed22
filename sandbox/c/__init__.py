"""Compiles untrusted C, and runs it behind the same walls as any other program.

    host ── starts ──> compile server ── forks ──> cc (cc1, as, ld)

The *compile server* walls the compiler in, and ends it should the host die. The compiler makes an
*image*, a shared object with no library linked in. The host never parses one: it hands it to an
ordinary sandboxed child, which maps it, and binds its calls to ISO C and to `runtime.c`.

In the host run `toolchain`, `jail`, `compiler` and `selftest`; in a child `elf`, `names`, `vetting`
and `loaded`.
"""
