"""Runs untrusted code under kernel limits. Knows no game, database or queue.

Three kinds of process take part:

    host ── starts ──> fork server ── forks ──> child
      └──────────── two pipes ─────────────────┘

The *host* is whoever imports this package. The *fork server* is a clean interpreter with an empty
environment, which only forks and reaps; it never sees a program or a secret. A *child* raises its
walls, says that it is ready, and only then runs the *guest*: a function, named by the host, that
receives the untrusted program and answers requests. From that moment all that the child sends is
hostile. The modules in `sandbox.inside` run in the fork server and its children, the rest in the
host.

The kernel is the boundary. The Python guard inside a child exists to give good messages.
"""
