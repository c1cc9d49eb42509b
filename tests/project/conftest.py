import os
import sys
from pathlib import Path

import pytest


@pytest.fixture
def environment(tmp_path):
    """Variables for a child process: no activated environment, and nobody's Jupyter settings."""
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("JUPYTER", "PYTHONPATH", "VIRTUAL_ENV", "MPLBACKEND"))
    }
    scripts = Path(sys.executable).parent
    if sys.prefix != sys.base_prefix:
        variables["PATH"] = os.pathsep.join(p for p in os.get_exec_path() if Path(p) != scripts)
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        variables[name] = str(tmp_path / name.lower())
    return variables
