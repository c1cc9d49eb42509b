"""Write a whole site into a folder."""

import shutil
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from rocedu import i18n
from rocteach.building.site import destination, runtime
from rocteach.building.site.edition import Edition
from rocteach.building.site.syllabus import Syllabus
from rocteach.errors import UserError

_EXTRA = ("furo", "latex2mathml", "myst_parser", "sphinx", "sphinx_revealjs")
_REVEAL = ("LICENSE", "dist/reveal.css", "dist/reveal.js")


def build_site(
    folder: Path,
    syllabus: Syllabus,
    *,
    colab: str = "",
    python: bool = True,
    solutions: bool = False,
    say: Callable[[str], None] = print,
) -> None:
    """Write the site into `folder`, in place of an earlier one.

    `colab` is the address under which Colab opens `release/`. Without `python`, exercises can be
    written but not checked. Without `solutions`, no file holds a solution or a marking guide.
    """
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise UserError(
            f"The site needs {', '.join(missing)}. In the project's folder, "
            'run: pip install ".[site]"'
        )
    from rocteach.building.site.contents import write_edition

    destination.check(folder)
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch).resolve() / "site"
        copy_shared(site / "shared")
        installed = _install_python(site / "shared" / "python", say) if python else None
        for language in syllabus.languages:
            edition = Edition(syllabus, language, site, colab.rstrip("/"), installed, solutions)
            with i18n.using(language):
                write_edition(edition, say)
        (site / ".nojekyll").touch()  # Or GitHub Pages would leave out _static/.
        destination.replace(folder, site)
    if not installed:
        say("This site has no Python: its exercises can be written and downloaded, not checked.")
    if solutions:
        say("This site holds the solutions and the marking guides, for any visitor to read.")
    say(f"The site is in {folder}.")


def copy_shared(folder: Path) -> None:
    """Put the scripts and styles of all languages into `folder`."""
    from rocteach.building.site.decks import reveal_folder

    here = Path(__file__).parent
    shutil.copytree(here / "static", folder, dirs_exist_ok=True)
    shutil.copyfile(here / "in_browser.py", folder / "in_browser.py")
    (folder / "reveal").mkdir(exist_ok=True)
    for name in _REVEAL:
        shutil.copyfile(reveal_folder() / name, folder / "reveal" / Path(name).name)


def _install_python(folder: Path, say: Callable[[str], None]) -> dict[str, object] | None:
    try:
        return runtime.install(folder)
    except runtime.Unavailable as error:
        say(f"Python for the browser was left out: {error}")
        return None
