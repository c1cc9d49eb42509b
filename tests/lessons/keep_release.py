"""Keep the lessons of `release/` as an earlier release, before their text changes again.

    python -m tests.lessons.keep_release 0.3.0

This adds them to `earlier_releases.json.xz`, and their cells to `rocteach.handins.earlier`.
"""

import json
import lzma
import re
import sys
from pathlib import Path

from rocteach.handins import earlier
from rocteach.lessons import lessons
from rocteach.material import ROOT, assignments, notebook_path

KEPT = Path(__file__).with_name("earlier_releases.json.xz")


def kept():
    """Each notebook, without the archive in its set-up cell, by a name such as 0.1.0/lab-pt."""
    return json.loads(lzma.decompress(KEPT.read_bytes()))


def digests(notebooks):
    cells = [cell for notebook in notebooks.values() for cell in notebook["cells"]]
    return "".join(sorted({earlier.digest(cell["source"]) + "\n" for cell in cells}))


def keep(version):
    notebooks = kept()
    for name in assignments():
        notebook = json.loads(notebook_path(ROOT, "release", name).read_bytes())
        if notebook["metadata"]["rocedu"]["lesson"] in lessons():
            for cell in notebook["cells"]:
                source = "".join(cell["source"])
                cell["source"] = re.sub(r'(?m)^_archive = ".*"$', '_archive = ""', source)
            notebooks[f"{version}/{name}"] = notebook
    KEPT.write_bytes(lzma.compress(json.dumps(notebooks, ensure_ascii=False).encode()))
    earlier.DIGESTS.write_text(digests(notebooks), encoding="ascii", newline="\n")


if __name__ == "__main__":
    keep(sys.argv[1])
