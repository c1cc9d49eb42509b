"""Open the course in JupyterLab, on copies that belong to the student."""

import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rocedu import i18n
from rocedu.i18n import _
from rocteach import material
from rocteach.errors import UserError
from rocteach.released import releases

DEFAULT_DIRECTORY = Path("rocedu-notebooks")
# Serves the working directory, even as root, without the instructor's nbgrader panels.
# A folder in it that is named for a locale puts the menus in that language.
_SETTINGS = Path(__file__).parent / "student_jupyter"


def start(
    directory: Path = DEFAULT_DIRECTORY,
    language: str = i18n.ENGLISH,
    jupyter_args: Sequence[str] = (),
) -> int:
    """Serve the copies, with the first lesson open, until JupyterLab is shut down."""
    directory = directory.expanduser().resolve()
    copies = copy_lessons(directory, language)
    with i18n.using(language):
        message = _(
            "Your notebooks are in {folder}. They are never overwritten: "
            "to get a fresh copy of one, rename or delete it and start again."
        )
    print(message.format(folder=directory), flush=True)
    _serve(copies[0], i18n.resolve(language), jupyter_args)
    return 0


def copy_lessons(directory: Path, language: str) -> list[Path]:
    """Copy in the lessons that are not there yet, and give the path of every one."""
    for generated in ("source", "release", "solutions"):
        if directory.resolve().is_relative_to((material.ROOT / generated).resolve()):
            raise UserError(f"A rebuild would overwrite {directory}. Choose another folder.")
    originals = {directory / lesson.path.name: lesson.path for lesson in releases(language)}
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for copy, original in originals.items():
            if not os.path.lexists(copy):
                # Under another name first, or a copy cut short would be kept as the student's.
                partial = copy.with_name(f".{copy.name}.partial")
                partial.write_bytes(original.read_bytes())
                partial.rename(copy)
    except OSError as error:
        raise UserError(
            f"Cannot put the notebooks in {directory}: {error.strerror}. Choose another folder."
        ) from error
    return list(originals)


def _serve(first: Path, locale: str, jupyter_args: Sequence[str]) -> None:
    # As if this environment were activated: its kernel wins over any other that is called
    # python3, and `!pip` in a cell reaches its pip.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    settings = [str(_SETTINGS), str(_SETTINGS / locale), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    os.chdir(first.parent)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{quote(first.name)}", *jupyter_args])
