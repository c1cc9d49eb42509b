"""Count whom the class report lists as alike: in honest classes, and among planted copies.

python benchmarks/copying.py [--size N] [--classes N] [--seed N] [--page FOLDER] [--only NAME]

The classes are made up: see made_up_class.py.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from made_up_class import OWN_WORDS, Work, honest_class, results_of, reworded

from rocteach.reports.class_report import class_report
from rocteach.reports.copying import Copying, find_copying
from rocteach.reports.wording import Wording

# From two honest works, and a number that counts the plantings: the source, and its copy.
Copy = Callable[[Work, Work, int], tuple[Work, Work]]


def some_answers(count: int) -> Copy:
    def copy(source: Work, own: Work, number: int) -> tuple[Work, Work]:
        taken = random.Random(number).sample(sorted(source.answers), count)
        return source, replace(own, answers=own.answers | {q: source.answers[q] for q in taken})

    return copy


def writing(share: float, text: str = "") -> Copy:
    def copy(source: Work, own: Work, number: int) -> tuple[Work, Work]:
        source = replace(source, written=text or source.written)
        return source, replace(own, written=reworded(source.written, share, random.Random(number)))

    return copy


# For each assignment: what is copied, the part of the report that should list it, and how.
COPIES: dict[str, list[tuple[str, str, Copy]]] = {
    "quiz": [
        *[("all 13 quiz answers", "quiz", some_answers(13))] * 5,
        *[("7 of the 13", "quiz", some_answers(7))] * 5,
    ],
    "stage1": [
        *[("a written answer in stock phrases", "written", writing(0))] * 3,
        *[("the same, a tenth of its words changed", "written", writing(0.1))] * 3,
        *[("one in own words, a fifth changed", "written", writing(0.2, t)) for t in OWN_WORDS],
    ],
}


def listed(found: Copying) -> dict[str, list[list[str]]]:
    """For each part of the report, the labels in each of its entries."""
    return {
        "quiz": [[each.label, each.other] for each in found.quiz],
        "written": [each.labels for each in found.written],
    }


def count_honest(assignment: str, classes: list[list[Work]]) -> None:
    counts = [listed(find_copying(results_of(assignment, works))) for works in classes]
    for part in dict.fromkeys(part for _, part, _ in COPIES[assignment]):
        students = [len({label for entry in each[part] for label in entry}) for each in counts]
        print(f"  {part}: {sum(students)} in all; class by class: {' '.join(map(str, students))}")


def count_planted(assignment: str, classes: list[list[Work]], page: Path | None) -> None:
    found, planted = Counter[str](), Counter[str]()
    for works in map(list, classes):
        plan = list(enumerate(COPIES[assignment][: len(works) // 2]))
        for number, (_, _, copy) in plan:
            pair = slice(2 * number, 2 * number + 2)
            works[pair] = copy(*works[pair], planted.total() + number)
        results = results_of(assignment, works)
        entries = listed(find_copying(results))
        for number, (name, part, _) in plan:
            both = {*works[2 * number].ids, *works[2 * number + 1].ids}
            found[name] += any(both <= set(entry) for entry in entries[part])
            planted[name] += 1
    for name, count in planted.items():
        print(f"  {name}: {found[name]} of {count}")
    if page:
        page.mkdir(parents=True, exist_ok=True)
        (page / f"{assignment}-report.html").write_bytes(class_report(Wording(results)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200, help="students in a class")
    parser.add_argument("--classes", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1000, help="of the first class")
    parser.add_argument("--page", type=Path, help="a folder for the last class's reports")
    parser.add_argument("--only", choices=COPIES, help="one of the two assignments")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.classes)
    for assignment in [options.only] if options.only else COPIES:
        classes = [honest_class(assignment, options.size, seed) for seed in seeds]
        print(f"{assignment}, {options.classes} classes of {options.size}. Honest students listed:")
        count_honest(assignment, classes)
        print("Planted copies listed with their source:")
        count_planted(assignment, classes, options.page)


if __name__ == "__main__":
    main()
