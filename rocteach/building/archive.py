"""Pack `rocedu` and its data into a released notebook's set-up cell, so that it stands alone."""

import base64
import gzip
import io
import re
import zipfile
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from rocedu.i18n import _, using
from rocteach import material
from rocteach.building.contents import contents

_UNPACK = """\
import base64, gzip, io, sys, tempfile, zipfile

# {note}
_archive = "{archive}"
if "rocedu" not in sys.modules:
    sys.path.insert(0, tempfile.mkdtemp(prefix="rocedu-"))
    zipfile.ZipFile(io.BytesIO(gzip.decompress(base64.b64decode(_archive)))).extractall(sys.path[0])
"""
_ARCHIVE = re.compile(r'_archive = \\?"([\w+/=]*)')


def pack(files: dict[str, bytes]) -> str:
    """The files as one line of text. Compressed together, they are smaller than one by one."""
    buffer = io.BytesIO()
    # Fixed dates and a fixed system, so that the same files give the same bytes.
    with gzip.GzipFile(fileobj=buffer, mode="wb", mtime=0) as compressed:
        compressed.write(_zipped(files))
    return base64.b64encode(buffer.getvalue()).decode()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, data)
    return buffer.getvalue()


def unpack(text: str) -> dict[str, bytes]:
    """The files in a set-up cell's source, or in the text of a whole release, by name."""
    (packed,) = _ARCHIVE.findall(text)
    with zipfile.ZipFile(io.BytesIO(gzip.decompress(base64.b64decode(packed)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class EmbedArchive(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if cell.metadata.get("rocedu", {}).get("role") == "setup":
                title, rest = cell.source.split("\n", 1)
                with using(nb.metadata.rocedu.language):
                    note = _(
                        "The next line is the course's own code, packed. You need not read it: "
                        "just run the cell."
                    )
                archive = pack(contents(nb, material.course_in(resources)))
                cell.source = f"{title}\n{_UNPACK.format(note=note, archive=archive)}\n{rest}"
        return nb, resources
