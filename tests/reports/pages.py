"""Reading the pages, with a browser and without one."""

import json

from bs4 import BeautifulSoup

from rocteach.commands.term import mark


def text_of(html, selector="body"):
    found = BeautifulSoup(html, "html.parser").select(selector)
    return " ".join(" ".join(part.get_text() for part in found).split())


def page_data(path):
    return data_in(path.read_bytes())


def data_in(html):
    return json.loads(BeautifulSoup(html, "html.parser").select_one("#data").string)


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


class Marker:
    """Someone with a new marking page, who downloads files as its script writes them."""

    def __init__(self, classroom, lesson="stage1", name="first"):
        [page] = mark(lesson, classroom.root)
        self.data, self.folder, self.name, self.revision = page_data(page), page.parent, name, 0
        self.told = ("file", "decided")  # A page of format 1 has neither.

    def download(self, comment="", ticks=(), **marks):
        """A file with these marks, by student."""
        self.revision += 1
        entries = [
            {key: answer[key] for key in ("answer", "points", "labels", "before", *self.told)}
            | {"grade_id": answer["gradeId"], "mark": given, "comment": comment, "ticks": ticks}
            for student, given in marks.items()
            for answer in self.data["answers"]
            if student in answer["labels"]
        ]
        about = {key: self.data[key] for key in ("format", "lesson", "page")}
        about |= {"marker": self.name, "revision": self.revision, "marks": entries}
        path = self.folder / f"{self.name}-{self.revision}.json"
        path.write_text(json.dumps(about), encoding="utf-8")
        return path
