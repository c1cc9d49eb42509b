// The practice page: one question at a time, or a mock exam that is marked at the end.

import { all, element, notice, notLoaded, say, site } from "./dom.js";
import { isMastered, nextKind, noteAnswer, practice, recordOf, takeVariant } from "./mastery.js";
import { questionBox } from "./question.js";
import { follow } from "./storage.js";

const [picker, place] = [document.querySelector(".practice select"), document.querySelector(".questions")];
const [practiseButton, examButton] = all(".practice button");
const chosenKinds = () => site.kinds.filter(({ lesson }) => !picker.value || lesson === picker.value);
let newest; // Of two loads that overlap, only the later one may reach the page.

function button(word, className, onClick) {
  const made = Object.assign(element("button", className, say(word)), { type: onClick ? "button" : "submit" });
  if (onClick) made.addEventListener("click", onClick);
  return made;
}

function formOf(children, onSubmit) {
  const form = element("form", "", ...children);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return form;
}

// `make` gives the element that takes the place of the present questions.
async function display(make, takesFocus) {
  practiseButton.ariaPressed = make !== exam;
  examButton.ariaPressed = make === exam;
  const mine = (newest = make());
  const again = () => button("try_again", "", () => display(make, true));
  const made = await mine.catch((error) => element("div", "task", notLoaded(error), again()));
  if (mine !== newest) return;
  place.replaceChildren(made);
  if (takesFocus) made.querySelector("h2")?.focus();
}

async function oneQuestion() {
  const kind = nextKind(chosenKinds());
  const question = await questionBox(kind, takeVariant(kind));
  const buttons = element("div", "buttons", button("check_answer", "primary"), button("give_up", "give-up", giveUp));
  question.box.append(buttons);

  function finish() {
    const wasDone = chosenKinds().every(isMastered);
    noteAnswer(kind, question.reveal());
    const result = question.box.querySelector(".result");
    if (recordOf(kind).missed) result.append(element("p", "aside", say("comes_back")));
    if (!wasDone && chosenKinds().every(isMastered)) result.append(element("p", "verdict right", say("all_mastered")));
    buttons.replaceChildren(button("next_question", "primary next", () => display(oneQuestion, true)));
    buttons.firstChild.focus({ preventScroll: true });
    result.scrollIntoView({ block: "nearest" });
  }

  function giveUp() {
    question.type("");
    finish();
  }

  return formOf([question.box], () => question.isReadable() && finish());
}

// One question of each kind. An exam that is under way is kept until it is marked.
async function exam() {
  const key = `exam-${picker.value}`;
  const kinds = chosenKinds();
  const paper = Object.fromEntries(
    kinds.map((kind) => [kind.name, practice.get(key)?.[kind.name] ?? { variant: takeVariant(kind), typed: "" }]),
  );
  practice.set(key, paper);
  const questions = await Promise.all(
    kinds.map((kind, i) => questionBox(kind, paper[kind.name].variant, `${i + 1}. ${kind.title}`)),
  );
  kinds.forEach((kind, i) => {
    questions[i].type(paper[kind.name].typed);
    questions[i].box.addEventListener("input", () => {
      paper[kind.name].typed = questions[i].typed();
      practice.set(key, paper);
    });
  });
  const opening = Object.assign(element("p", "opening", say("exam_rules", { count: kinds.length })), { tabIndex: -1 });
  const ending = element("div", "task ending", button("mark_exam", "primary", finish));

  function finish() {
    const open = questions.flatMap((question, i) => (question.isReadable() ? [] : [i + 1]));
    if (open.length && !confirm(say("really_mark", { numbers: open.join(", ") }))) return;
    const verdicts = questions.map((question) => question.reveal());
    kinds.forEach((kind, i) => noteAnswer(kind, verdicts[i]));
    practice.set(key, null);
    opening.className = "opening verdict";
    opening.textContent = say("exam_mark", { right: verdicts.filter(Boolean).length, count: kinds.length });
    ending.replaceChildren(button("new_exam", "primary", () => display(exam, true)));
    opening.focus();
  }

  return element("div", "exam", opening, ...questions.map(({ box }) => box), ending);
}

function standingOf(kind) {
  const { streak, missed, turn } = recordOf(kind);
  if (isMastered(kind)) return "mastered";
  if (streak) return "right_once";
  return missed && turn ? "missed" : "not_tried";
}

function showMastery() {
  const rows = chosenKinds().map((kind) => {
    const standing = element("span", "progress", say(standingOf(kind)));
    standing.dataset.state = isMastered(kind) ? "finished" : standingOf(kind);
    return element("li", "", element("span", "", kind.title), standing);
  });
  document.querySelector(".mastery").replaceChildren(...rows);
}

// The address keeps the lesson and whether this is an exam, through a reload and a change of language.
function go(isExam, takesFocus) {
  const search = new URLSearchParams();
  if (picker.value) search.set("lesson", picker.value);
  if (isExam) search.set("exam", "1");
  history.replaceState(null, "", Object.assign(new URL(location), { search }));
  for (const link of all(".languages a")) link.search = search;
  showMastery();
  display(isExam ? exam : oneQuestion, takesFocus);
}

if (site.kinds.length) {
  const asked = new URLSearchParams(location.search);
  picker.value = site.kinds.some(({ lesson }) => lesson === asked.get("lesson")) ? asked.get("lesson") : "";
  picker.addEventListener("change", () => go(examButton.ariaPressed === "true", false));
  practiseButton.addEventListener("click", () => go(false, true));
  examButton.addEventListener("click", () => go(true, false));
  follow(showMastery);
  go(asked.has("exam"), false);
} else {
  place.append(notice(say("no_questions")));
}
