"""The lesson's own figures and results, from the solved notebook, so that none is run again."""

import base64
import io
from functools import lru_cache
from typing import Any

from PIL import Image

from rocteach import material
from rocteach.grading.master import Master, load_notebook


@lru_cache(maxsize=16)
def stills(master: Master) -> dict[int, list[dict[str, Any]]]:
    """The outputs of each unchanged cell that does not depend on the student, by its position."""
    path = material.notebook_path(material.ROOT, "solutions", master.assignment)
    if not path.exists():
        return {}
    solved = {cell.source.strip(): cell.get("outputs") for cell in load_notebook(path).cells}
    return {
        index: [_smaller(output) for output in outputs]
        for index, cell in enumerate(master.notebook.cells)
        if "rocedu" not in cell.metadata and "nbgrader" not in cell.metadata
        if cell.cell_type == "code" and (outputs := solved.get(cell.source.strip()))
    }


def _smaller(output: dict[str, Any]) -> dict[str, Any]:
    """Every student gets two copies of each picture, and a palette makes them much smaller."""
    if picture := output.get("data", {}).get("image/png"):
        image = Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB")
        buffer = io.BytesIO()
        image.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            buffer, "PNG"
        )
        output["data"]["image/png"] = min(
            picture, base64.b64encode(buffer.getvalue()).decode(), key=len
        )
    return output
