"""Other arenas, installed into an environment of their own and never imported by Cardhall."""

import os
import subprocess
import venv
from pathlib import Path

_HERE = Path(__file__).parent
_ROOT = _HERE.parent.parent
_ENVIRONMENT = _ROOT / "build" / "peers"


def install() -> None:
    if not (_ENVIRONMENT / "bin" / "pip").exists():
        venv.create(_ENVIRONMENT, with_pip=True)
    pins = ["--quiet", "--no-deps", "--requirement", str(_HERE / "requirements.txt")]
    subprocess.run([_ENVIRONMENT / "bin" / "pip", "install", *pins], check=True)


def peer_rate(name: str) -> float:
    """Decisions per second of CPU. Unlike ours, a peer's start-up is left out."""
    command = [str(_ENVIRONMENT / "bin" / "python"), "-m", "bench.peers.run", name]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return float(subprocess.check_output(command, cwd=_ROOT, env=environment).split()[-1])
