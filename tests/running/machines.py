"""This machine, made to look like those that instructors have."""

import shutil
import sys

import pytest

# Landlock 1 is in Ubuntu 22.04's first kernel, and Landlock 4 in 24.04's.
KINDS = ["bubblewrap", "Landlock", "Landlock 4", "Landlock 1", "none"]


def require(kind):
    if sys.platform != "linux":
        pytest.skip("these sandboxes are Linux's")
    import landlockpy

    if kind == "bubblewrap" and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is absent")
    if kind.startswith("Landlock") and landlockpy.abi_version() < int(kind[9:] or 1):
        pytest.skip(f"this kernel has no {kind}")


def machine_with(kind, monkeypatch):
    """Take away every sandbox that is better than `kind`."""
    if kind == "none":
        monkeypatch.setattr("rocteach.grading.autograder.sandboxes", lambda *_: [])
    elif kind != "bubblewrap":
        monkeypatch.setenv("PATH", "")
        if version := kind.removeprefix("Landlock"):
            monkeypatch.setattr("landlockpy.abi_version", lambda: int(version))
