"""The rest of Colab's packages, each installed when a hand-in first imports it.

Each has a folder of its own, which only the hand-ins that import it get on their path. So what one
student imports cannot change another's mark.
"""

import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.metadata import distributions
from pathlib import Path

from packaging.utils import canonicalize_name
from rich.console import Console

from rocteach.running import environment
from rocteach.running.environment import COLAB_PACKAGES, Python
from rocteach.running.imports import imported_modules
from rocteach.running.limits import size_of

LARGEST_PACKAGE = 10**9  # Bytes, unpacked, with what it depends on.
LARGEST_TOTAL = 4 * 10**9

# The modules whose package is not found by `_names_for`. Colab's `google` has a stand-in.
_PACKAGE_OF = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "community": "python-louvain",
    "cv2": "opencv-python-headless",
    "Cryptodome": "pycryptodomex",
    "ee": "earthengine-api",
    "google": "",
    "grpc": "grpcio",
    "ibis": "ibis-framework",
    "imblearn": "imbalanced-learn",
    "PIL": "pillow",
    "progressbar": "progressbar2",
    "pywt": "pywavelets",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tree": "dm-tree",
    "umap": "umap-learn",
}


class TooLarge(Exception):
    """A download has passed its limit."""


class Packages:
    """Any thread may use it. A package that fails to install is not tried twice."""

    def __init__(self, python: Python) -> None:
        self._python = python
        self._lock = threading.Lock()
        self.failures: dict[str, str] = {}  # Why each could not be installed.

    def wanted_by(self, sources: Iterable[str]) -> list[str]:
        """The packages on Colab's list that this code imports, and that the environment lacks."""
        if not self._python.extras:
            return []
        modules = {module for source in sources for module in imported_modules(source)}
        return sorted({*filter(None, map(package_of, modules))} - self._present)

    def folder(self, name: str) -> Path | None:
        """Where that package is, after installing it if need be. None if that failed."""
        assert self._python.extras
        folder = self._python.extras / name
        if not folder.exists():
            with self._lock:
                if not folder.exists() and name not in self.failures:
                    self._try_install(name, folder)
        return folder if folder.exists() else None

    @cached_property
    def _present(self) -> set[str]:
        found = distributions(path=[*map(str, self._python.libraries)])
        return {canonicalize_name(package.name) for package in found}

    def _try_install(self, name: str, folder: Path) -> None:
        refused = folder.with_name(f"{name}.too-large")  # So that it is not downloaded again.
        try:
            if refused.exists():
                raise TooLarge
            if size_of(folder.parent) + LARGEST_PACKAGE > LARGEST_TOTAL:
                limit = f"{LARGEST_TOTAL / 1e9:g} GB"
                raise OSError(f"{folder.parent} is near its limit of {limit}: empty it")
            self._install(name, folder)
        except TooLarge:
            refused.touch()
            self.failures[name] = f"it is over the limit of {LARGEST_PACKAGE / 1e9:g} GB"
        except (OSError, subprocess.SubprocessError) as error:
            self.failures[name] = environment.cause(error)

    def _install(self, name: str, folder: Path) -> None:
        """Only wheels, so that none of the package's code runs outside the sandbox."""
        pin = _listed()[name]
        doing = f"Installing {pin}, which a hand-in imports. This is done once on each machine."
        Console(stderr=True).print(doing, soft_wrap=True, highlight=False)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".draft-") as scratch:
            draft, downloads = Path(scratch, "package"), Path(scratch, "downloads")

            def check_size() -> None:
                if size_of(downloads) > LARGEST_PACKAGE:
                    raise TooLarge

            def pip(*arguments: str) -> None:
                options = ["--only-binary", ":all:", "--python", str(self._python.executable)]
                options += ["--cache-dir", str(downloads)]
                environment.uv("pip", *arguments, *options, folder=Path(scratch), check=check_size)

            Path(scratch, "wanted.txt").write_text(pin, encoding="utf-8")
            Path(scratch, "colab.txt").write_bytes(COLAB_PACKAGES.read_bytes())
            pip("compile", "wanted.txt", "-c", "colab.txt", "--no-annotate", "-o", "needed.txt")
            needed = environment.read_pins(Path(scratch, "needed.txt"))
            missing = [text for other, text in needed.items() if other not in self._present]
            pip("install", "--no-deps", "--compile-bytecode", "--target", str(draft), *missing)
            environment.move_into_place(draft, folder)


def package_of(module: str) -> str | None:
    """The package on Colab's list that has this module. No other name is ever installed."""
    if module in sys.stdlib_module_names:
        return None
    names = [_PACKAGE_OF[module]] if module in _PACKAGE_OF else _names_for(module)
    return next((name for name in names if name in _listed()), None)


def _names_for(module: str) -> list[str]:
    name = canonicalize_name(module)
    return [name, f"py{name}", f"python-{name}"]


@cache
def _listed() -> dict[str, str]:
    return environment.read_pins(COLAB_PACKAGES)
