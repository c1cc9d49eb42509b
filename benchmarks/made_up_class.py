"""A made-up class in which nobody copies, and copies to plant in it. A model wrote all of it.

In a text, {a|b|c} is a choice. The second is half as likely as the first, the third a third, and
so on, so that some phrases are rare and honest.
"""

import json
import random
import re
from dataclasses import dataclass, field, replace
from functools import cache

from traitlets.config import Config

from rocedu import quiz
from rocteach import material, questions, samples
from rocteach.course.files import File, Kind
from rocteach.course.folder import Course
from rocteach.course.grades import Grade
from rocteach.course.master import Master, load_master
from rocteach.course.students import Enrolment, Student
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.handins.submission import read_submission
from rocteach.questions.marking import solved

# Everyone makes the same points with the same numbers, so honest answers are much alike.
POINTS = [
    "{The manager is {right|correct} {about|regarding|on} {the |}accuracy|{Yes, the"
    "|The} accuracy {is"
    "|would be} {the same|identical|equal}|{It is true that|I agree that"
    "|Indeed} both {options|choices} "
    "{are 99.6% accurate|have the same accuracy}}{, {because|since|as} {both {options |}make 400 "
    "{mistakes|errors}|{only|just} 400 {of the|out of} 100,000 payments are "
    "{fraudulent|frauds}|fraud "
    "is {so|very} rare}|}.",
    "{{However|But|Still}, {the model is not useless|he is wrong about the model|"
    "{switching|turning} it "
    "off {would be|is} a {mistake|bad idea}}|{Accuracy|That number} {is misleading"
    "|hides what matters"
    "|says little} {here|with {imbalanced|unbalanced} {classes|data}}}.",
    "{The model has a TPR of|{For|With} the model, {the |}TPR {is|=}"
    "|The model's TPR is} {300/400 = 0.75"
    "|0.75|75%} and {an FPR of|the FPR is|FPR =} {300/99,600 = 0.003|{about|around"
    "|roughly} {0.3%|0.003}}.",
    "{Blocking nothing|Doing nothing|With the model off, the bank|The other option} "
    "{has|gives|gets} "
    "{a TPR of 0 and an FPR of 0|TPR = 0 and FPR = 0|zero for both rates}{|, so "
    "{no fraud is {caught"
    "|stopped}|every fraud {gets|goes} through}}.",
    "{A lower threshold|Lowering the threshold|If we {lower"
    "|reduce} the threshold, it} {would|will} "
    "{{raise|increase} both {rates|the TPR and the FPR}|{catch|block} more {fraud|frauds} but also "
    "{block|annoy|flag} more {honest|legitimate} {payments|customers}|move us up the ROC curve}.",
    "{{So|Therefore|In my opinion} the bank should keep the model|{It depends on"
    "|What matters is} {how "
    "much a fraud costs|the cost of each kind of error}}.",
]
# Written answers with few of the class's stock phrases.
OWN_WORDS = [
    "Imagine a smoke alarm with no battery. It is right on almost every night of the year, yet "
    "nobody would buy one. Switching the model off is that alarm: it misses all 400 thefts, while "
    "the model stops three quarters of them and bothers only a few shoppers in every thousand.",
    "I would show him a table with two rows. Both have 400 errors, but they are different errors: "
    "stolen money in one row, mostly annoyed clients in the other. A phone call to confirm a "
    "purchase is cheap next to a refund, so I would keep it running and maybe flag even more.",
    "His argument only counts how often we are wrong and never asks about whom. Among thieves the "
    "detector finds three in four; among ordinary buyers it stops one in 332. Without it both "
    "figures drop to nothing. Moving the cutoff down would push the two of them upwards together.",
]
VALUE = "made-up"


@dataclass(frozen=True)
class Work:
    """What one student typed."""

    ids: tuple[str, ...]
    written: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # Of the quiz.


def pick(chance: random.Random, choices: list[str]) -> str:
    return chance.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])[0]


def expand(chance: random.Random, text: str) -> str:
    while "{" in text:
        text = re.sub(r"\{([^{}]*)\}", lambda found: pick(chance, found[1].split("|")), text)
    return text


def honest_stage(student_id: str, chance: random.Random) -> Work:
    made = [point for point in POINTS if chance.random() < 0.8]
    written = " ".join(expand(chance, point) for point in made)
    return Work((student_id,), written)


def honest_quiz(student_id: str, chance: random.Random) -> Work:
    """From a third to all of it is right. The rest is a known mistake, a guess or a blank."""
    ability, answers = chance.uniform(0.3, 1), {}
    for question in quiz.QUESTIONS:
        variant, key = solved(question, questions.plain_id(student_id), VALUE)
        guesses = ["0.5", "0.8", "0.75", *(f"0.{chance.randrange(100):02}" for _ in range(3))]
        if variant.options or not variant.places:
            guesses = list(variant.letters) or [str(chance.randrange(60))]
        values = [key.right] if chance.random() < ability else [m.value for m in key.mistakes]
        value = chance.choice(values)
        text = value if isinstance(value, str) else f"{float(value):.{variant.places}f}"
        if value != key.right:
            text = chance.choices([text, pick(chance, guesses), ""], [6, 3, 1])[0]
        answers[question] = text
    return Work((student_id,), answers=answers)


def honest_class(assignment: str, size: int, seed: int) -> list[Work]:
    chance, write = random.Random(seed), honest_quiz if assignment == "quiz" else honest_stage
    return [write(f"s{seed}-{number}", chance) for number in range(size)]


def reworded(text: str, share: float, chance: random.Random) -> str:
    others = ["actually", "really", "basically", "simply", "clearly", "here", "then", "quite"]
    return " ".join(chance.choice(others) if chance.random() < share else w for w in text.split())


@cache
def master_of(assignment: str) -> Master:
    return load_master(material.notebook_path(material.ROOT, "source", assignment))


def quiz_of(assignment: str, work: Work) -> bytes:
    notebook = json.loads(samples.blank(assignment))
    typed = {**work.answers, "student_id": work.ids[0], "quiz_value": VALUE}
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        cell["source"] = re.sub(
            r'(?m)^(\w+) = "\w*"',
            lambda found: f'{found[1]} = "{typed[found[1]]}"' if found[1] in typed else found[0],
            "".join(cell["source"]),
        )
    return json.dumps(notebook).encode()


def results_of(assignment: str, works: list[Work]) -> ClassResults:
    """The class as grading would leave it, but for the marks."""
    master, results = master_of(assignment), []
    grades = {name: Grade(name, points, points) for name, points in master.points.items()}
    blank = read_submission(samples.blank(assignment), [master])
    for work in works:
        if master.is_quiz:
            submission = read_submission(quiz_of(assignment, work), [master])
        else:
            written = dict.fromkeys(master.written, work.written)
            submission = replace(blank, ids=work.ids, written=written)
        file = File((assignment,), Kind.NOTEBOOK, ids=work.ids)
        for typed in work.ids:
            student = Student(typed, enrolment=Enrolment(typed), file=file)
            results.append(Result(student, master, Status.GRADED, submission, grades))
    return ClassResults(Course(material.ROOT, Config()), master, results, [])
