"""`Base` with every feature's models loaded, for migrations and backups."""

from importlib import import_module
from pathlib import Path

from ladder.storage.base import Base

__all__ = ["Base"]

# Models refer to other features' models by name, so all must be loaded before the first query.
for _path in sorted(Path(__file__).parent.glob("*/models.py")):
    import_module(f"ladder.{_path.parent.name}.models")
