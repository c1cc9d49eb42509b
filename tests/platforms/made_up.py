"""Made-up people, zips and files."""

import csv
import io
import itertools
import warnings
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from rocteach.course.files import File, Kind


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    number: str  # The student number.
    account: int  # The platform's own id for the user.

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"u{self.account}@example.org"

    @property
    def username(self):
        return f"u{self.account}"

    def __repr__(self):
        return self.first


CLASS = ANA, BEN, CHEN, DEBORA, EMIL, FATIMA = (
    Person("Ana", "Ribeiro", "0071", 201),
    Person("Ben", "Okafor", "0072", 202),
    Person("Chen", "Wei", "0073", 203),
    Person("Débora", "Gonçalves", "0074", 204),
    Person("Emil", "Novak", "0075", 205),
    Person("Fatima", "Haddad", "0076", 206),
)


def clock():
    """The times of one upload after another. They pass noon, midnight and a month's end."""
    return (datetime(2026, 9, 30, 9, 1, 2) + timedelta(minutes=173 * n) for n in itertools.count())


def dated(name, time):
    """A zip's entry, with the time of its file."""
    return zipfile.ZipInfo(name, time.timetuple()[:6])


def zipped(*entries):
    """A zip of (name or ZipInfo, bytes) entries."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, data in entries:
            archive.writestr(name, data)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpacked(folder, files):
    """The folder, now holding these bytes by path."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def as_csv(rows, separator=",", ending="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=ending).writerows(rows)
    return stream.getvalue()


def from_csv(text, separator=","):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))


def notebook_file(path, *ids):
    return File(tuple(path.split("/")), Kind.NOTEBOOK, assignment="lab", ids=ids, attempted=True)
