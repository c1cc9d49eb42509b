"""Writing a file so that an interruption leaves either the old one or the new."""

import stat
from pathlib import Path


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    _allow_change(path)
    partial.replace(path)


def remove(path: Path) -> None:
    """Remove a student's file, and its folder if nothing else is there."""
    _allow_change(path)
    path.unlink(missing_ok=True)
    for folder in path.parents[:2]:
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _allow_change(path: Path) -> None:
    # nbgrader leaves its files read-only, and Windows will not replace those.
    if path.exists():
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
