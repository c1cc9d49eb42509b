"""Build some decks alone, list what does not fit, and save their slides as pictures.

python -m tests.site.look FOLDER stage1 stage1-pt
"""

import argparse
import io
import sys
from pathlib import Path

from PIL import Image

from rocedu import i18n
from rocteach.building.site import build, decks, outputs
from rocteach.building.site.edition import Edition
from rocteach.building.site.exercises import try_out
from rocteach.building.site.sources import read_deck
from rocteach.commands.site import syllabus_of
from rocteach.errors import UserError
from tests.site import browsing

ACROSS, DOWN, SIZE, GAP = 2, 3, (960, 540), 8


def write_decks(folder, names):
    """Yields each deck's assignment, its path within `folder`, and its minutes."""
    build.copy_shared(folder / "shared")
    syllabus = syllabus_of(only=names)
    for assignment in syllabus.assignments:
        edition = Edition(syllabus, assignment.language, folder)
        with i18n.using(assignment.language):
            blocks = read_deck(edition.root, assignment.lesson)
            made = outputs.run(edition, assignment, blocks)
            predictions = try_out(assignment, made).predictions
            decks.write_speaker_view(edition)
            lecture = decks.Lecture(edition, assignment, made, predictions)
            minutes = decks.write_deck(lecture, blocks, print)
        path = f"{edition.subfolder(assignment.language)}slides/{assignment.lesson}.html"
        yield assignment.name, path, minutes


def save_sheets(pictures, stem):
    for number, start in enumerate(range(0, len(pictures), ACROSS * DOWN), 1):
        sheet = Image.new("RGB", (ACROSS * (SIZE[0] + GAP), DOWN * (SIZE[1] + GAP)), "grey")
        for place, picture in enumerate(pictures[start : start + ACROSS * DOWN]):
            corner = (place % ACROSS * (SIZE[0] + GAP), place // ACROSS * (SIZE[1] + GAP))
            sheet.paste(Image.open(io.BytesIO(picture)).resize(SIZE, Image.LANCZOS), corner)
        sheet.save(f"{stem}-{number}.png")
        print(f"  {stem}-{number}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("assignments", nargs="+")
    asked = parser.parse_args()
    written, sound = list(write_decks(asked.folder, asked.assignments)), True
    with browsing.chromium() as browser:
        visitor = browsing.Visitor(browser, f"{asked.folder.as_uri()}/")
        for name, path, minutes in written:
            page = visitor.open(path)
            page.set_viewport_size({"width": 1280, "height": 720})
            pictures = [page.screenshot() for _number in browsing.each_slide(page)]
            print(f"{name}: {len(pictures)} slides, {minutes:g} minutes")
            save_sheets(pictures, asked.folder / name)
            for fault in browsing.deck_faults(page) + visitor.troubles:
                print(f"  {fault}")
                sound = False
            page.close()
    return 0 if sound else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
