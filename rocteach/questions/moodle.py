"""The bank as Moodle XML, with one category for each question."""

import base64
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rocedu.quiz.variant import Variant, inline
from rocteach.questions.bank import Pool
from rocteach.questions.key import Key, how_to_type, paragraphs

_PICTURE = "figure.png"


def files(pools: Sequence[Pool], quiz_title: str) -> dict[str, bytes]:
    quiz = Element("quiz")
    for number, pool in enumerate(pools, 1):
        title = f"{number:02} {pool.title}"
        # In a category's path, a slash that belongs to a name is doubled.
        path = "/".join(name.replace("/", "//") for name in (quiz_title, title))
        _text(SubElement(quiz, "question", type="category"), "category", f"top/{path}")
        for n, (variant, key) in enumerate(pool.variants, 1):
            quiz.append(_question(f"{title} {n:03}", variant, key))
    indent(quiz)
    return {"moodle.xml": tostring(quiz, encoding="utf-8", xml_declaration=True)}


def _question(name: str, variant: Variant, key: Key) -> Element:
    question = Element("question", type="multichoice" if variant.options else "numerical")
    _text(question, "name", name)
    picture = variant.image(f"@@PLUGINFILE@@/{_PICTURE}") if variant.picture else ""
    html = variant.stem(picture) + how_to_type(variant, "Moodle")
    text = _text(question, "questiontext", html, format="html")
    if variant.picture:
        file = SubElement(text, "file", name=_PICTURE, path="/", encoding="base64")
        file.text = base64.b64encode(variant.picture.png()).decode()
    _text(question, "generalfeedback", paragraphs(key.working), format="html")
    SubElement(question, "defaultgrade").text = "1"

    feedback = {key.right: ""} | {m.value: paragraphs([m.text]) for m in key.mistakes}
    if variant.options:
        # The options are shuffled already, and a figure may refer to their letters.
        for tag, setting in [
            ("single", "true"),
            ("shuffleanswers", "0"),
            ("answernumbering", "abc"),
            ("showstandardinstruction", "0"),
        ]:
            SubElement(question, tag).text = setting
        for letter, option in zip(variant.letters, variant.options.values(), strict=True):
            _answer(question, inline(option), letter == key.right, feedback[letter], format="html")
    else:
        # Moodle takes the first answer that matches, so the right one comes first.
        for value, why in feedback.items():
            answer = _answer(question, f"{float(value):.6g}", value == key.right, why)
            SubElement(answer, "tolerance").text = f"{float(key.tolerance):g}"
    return question


def _answer(question: Element, text: str, right: bool, why: str, **attributes: str) -> Element:
    answer = _text(question, "answer", text, fraction="100" if right else "0", **attributes)
    _text(answer, "feedback", why, format="html")
    return answer


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
