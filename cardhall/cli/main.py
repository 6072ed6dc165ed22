"""The entry point: does what should not wait for the imports, and then runs the command."""

import os
import sys

from cardhall.local import head_start


def main() -> None:
    plays_in_process = sys.platform != "linux" and sys.argv[1:2] in (["play"], ["replay"])
    if "--trusted" in sys.argv or plays_in_process:
        _fix_string_hashes()
    elif sys.platform == "linux" and sys.argv[1:2] == ["play"] and sys.argv[2:]:
        head_start.begin(sys.argv[2])
    from cardhall.cli.commands import run_command

    run_command()


def _fix_string_hashes() -> None:
    """Start again with the sandbox's hash seed, which decides the order of a set of strings."""
    if not sys.flags.hash_randomization or os.environ.get("PYTHONHASHSEED") == "0":
        return
    if sys.gettrace() or {"pdb", "pydevd"} & sys.modules.keys():
        print("Set PYTHONHASHSEED=0 for sets to keep the sandbox's order.", file=sys.stderr)
        return
    command = [sys.executable, *sys.orig_argv[1:]]
    os.environ["PYTHONHASHSEED"] = "0"
    if os.name == "posix":
        os.execv(sys.executable, command)
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *ignored: None)  # The new process gets Ctrl-C too.
    sys.exit(subprocess.call(command))
