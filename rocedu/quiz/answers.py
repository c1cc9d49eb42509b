"""What the running notebook knows of a student's answers, and of the id that each was given for."""

import json
from contextlib import suppress
from pathlib import Path

# A restart must not make answers to the old numbers look like answers to the new ones.
_MEMORY = Path(".rocedu-quiz.json")


class Answers:
    def __init__(self) -> None:
        self.shown: dict[str, tuple[str, str]] = {}  # The id and the quiz value, by question.
        self._unchecked: dict[str, str] = {}
        self._checked: dict[str, str] = {}

    def show(self, question: str, who: str, value: str) -> None:
        """Note whose numbers the question shows. Its answer's cell is the next to run."""
        self.shown[question] = who, value
        self._unchecked.pop(question, None)

    def type(self, question: str, text: str) -> None:
        """Note that the answer's cell has run. A new text is for the numbers now shown."""
        self._unchecked[question] = text
        if question not in self.shown:
            return
        (who, value), memory = self.shown[question], _recall()
        key = f"{value} {question}"
        if memory.get(key, {}).get("text", "") != text:
            memory[key] = {"text": text, "id": who}
            with suppress(OSError):
                _MEMORY.write_text(json.dumps(memory), encoding="utf-8")

    def check(self, question: str) -> str:
        """The answer whose cell ran since the last check, or "": an emptied cell runs nothing."""
        self._checked[question] = self._unchecked.pop(question, "")
        return self._checked[question]

    def text(self, question: str) -> str:
        """The latest answer, or ""."""
        return self._unchecked.get(question, self._checked.get(question, ""))

    def earlier_id(self, question: str) -> str:
        """The id that the answer was given for, if the question now shows another's. Else ""."""
        who, value = self.shown.get(question, ("", ""))
        given = _recall().get(f"{value} {question}", {})
        is_old = given.get("text") == self.text(question) != "" and given["id"] != who
        return given["id"] if is_old else ""


def _recall() -> dict[str, dict[str, str]]:
    try:
        return json.loads(_MEMORY.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
