"use strict";
// The marking page. marking.py writes `data`, and grading/marks_file.py reads the download.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { answers, questions, desk } = data;
const COMMENT_KEYS = "qwertyiopsfghjkl";
const UNDO_STEPS = 50;
const MOST_KEPT_ALIVE = 60_000; // Bytes that a browser still sends for a page that has closed.

// ---- What is saved. All of a lesson's pages share it, so work outlives a new page or split.
// On the desk the course keeps the work, so each page starts from that and the browser keeps none.

let state = {
  marker: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  revision: 0,
  downloaded: {}, // By the file's name: the revision that it was last downloaded at.
  values: {}, // By question: the ticks' values, once one has been changed.
  comments: [],
  work: {}, // By answer: see `untouched`.
};
let canSave = true;
let undoable = []; // The states before this tab's latest changes.

function load() {
  try {
    if (canSave && !desk) state = JSON.parse(localStorage.getItem(data.storage)) ?? state;
  } catch {
    canSave = false;
  }
}

// Reads before it writes, because another tab may be marking another part of the class.
function change(action) {
  load();
  undoable.push(JSON.stringify(state));
  undoable = undoable.slice(-UNDO_STEPS);
  state.revision += 1;
  action();
  try {
    if (!desk) localStorage.setItem(data.storage, JSON.stringify(state));
  } catch {
    canSave = false;
  }
  if (desk) keepSending();
  draw();
}

// ---- One answer's mark and comments.

const round = (number) => Math.round(number * 100) / 100;
const paragraphs = (text) => text.split("\n\n").filter(Boolean);
const given = (work) => [work.mark, work.comments.join("\n\n")];
const inGradebook = (answer) => Object.values(answer.before);
const valuesOf = (key) => state.values[key] ?? questions[key].values;

function untouched(answer) {
  const comments = inGradebook(answer).flatMap(([, comment]) => paragraphs(comment));
  return {
    question: answer.question,
    team: answer.team,
    decided: answer.decided, // The time of the decision that this work started from.
    points: answer.points,
    ticks: answer.ticks, // Their positions; null unless the mark is their sum.
    values: answer.values, // What they were worth in that sum.
    mark: answer.standing,
    comments: [...new Set(comments)],
    known: inGradebook(answer).map(String), // What this work may replace in the gradebook.
  };
}

// What this browser has saved for an answer. The same text from other partners is another answer.
function saved(answer) {
  const work = state.work[answer.id];
  return (work?.team ?? answer.team) === answer.team ? work : undefined;
}

// The work done here, unless the gradebook has since been given something else.
function ownWork(answer) {
  const work = saved(answer);
  const known = work ? [...work.known, String(given(work))] : [];
  if (!inGradebook(answer).every((before) => known.includes(String(before)))) return null;
  // Somebody else may also have put back a value that was known, or changed only the ticks.
  if ((work.decided ?? answer.decided) !== answer.decided && answer.marker !== state.marker) return null;
  // With another guide the ticks mean something else, but the mark still stands.
  return work.question === answer.question ? work : { ...work, question: answer.question, ticks: null };
}

const workOn = (answer) => ownWork(answer) ?? untouched(answer);
const markOf = (answer) => workOn(answer).mark ?? answer.automatic;
const isPending = (answer) => markOf(answer) === null;

function edit(answer, changes) {
  state.work[answer.id] = { ...workOn(answer), ...changes, team: answer.team };
}

function giveTicks(answer, ticks) {
  edit(answer, { ticks });
  addUp(state.work[answer.id]);
}

function addUp(work) {
  if (!work.ticks) return;
  work.values = valuesOf(work.question);
  const sum = round(work.ticks.reduce((total, tick) => total + work.values[tick], 0));
  work.mark = sum >= round(work.points) ? work.points : sum;
}

const answersTo = (key) => answers.filter((answer) => answer.question === key);

// Those whose ticks were given at other values, by another marker.
const atOtherValues = (key) =>
  answersTo(key).filter((answer) => {
    const { ticks, values } = workOn(answer);
    return ticks && String(values) !== String(valuesOf(key));
  });

const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

// Every comment that can be reused, in an order that does not change while marking.
const bank = () => [
  ...new Set([...state.comments, ...answers.flatMap((answer) => workOn(answer).comments)]),
];

// ---- What the marker can do.

load();
let at = Math.max(answers.findIndex(isPending), 0);
let showNames = false;
let rewording = null; // The comment that the text box will replace.
const current = () => answers[at];

function go(index) {
  finishComment();
  at = Math.min(Math.max(index, 0), answers.length - 1);
  draw();
  if ($("answer").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

function nextUnmarked() {
  const pending = answers.flatMap((answer, index) => (isPending(answer) ? [index] : []));
  go(pending.find((index) => index > at) ?? pending[0] ?? at);
}

function toggleTick(tick) {
  if (tick >= valuesOf(current().question).length) return;
  change(() => giveTicks(current(), toggled(workOn(current()).ticks ?? [], tick)));
}

function setValues(values) {
  const key = current().question;
  change(() => {
    state.values[key] = values;
    atOtherValues(key).forEach((answer) => edit(answer, {}));
    Object.values(state.work).filter((work) => work.question === key).forEach(addUp);
  });
}

function toggleComment(text) {
  change(() => {
    state.comments = bank();
    edit(current(), { comments: toggled(workOn(current()).comments, text) });
  });
}

function finishComment() {
  const [text, old] = [$("comment").value.trim(), rewording];
  [$("comment").value, rewording] = ["", null];
  if (old === null && !text) return;
  const replaced = (list) => [...new Set(list.map((c) => (c === old ? text : c)))].filter(Boolean);
  change(() => {
    state.comments = replaced([...bank(), text]);
    if (old === null) {
      edit(current(), { comments: replaced([...workOn(current()).comments, text]) });
      return;
    }
    answers.filter((answer) => workOn(answer).comments.includes(old)).forEach((a) => edit(a, {}));
    for (const work of Object.values(state.work)) work.comments = replaced(work.comments);
  });
}

// Takes back the last change, and shows the answer that it was made to.
function undo() {
  if (!undoable.length) return;
  const [earlier, left] = [JSON.parse(undoable.pop()), [...undoable]];
  const differs = ({ id }) => JSON.stringify(earlier.work[id]) !== JSON.stringify(state.work[id]);
  if (!differs(current()) && answers.some(differs)) at = answers.findIndex(differs);
  change(() => (state = { ...earlier, revision: state.revision }));
  undoable = left;
}

function ticksForStudent(answer, { ticks, values }) {
  const texts = ticks && !answer.blank ? questions[answer.question].forStudents[answer.language] : [];
  return texts.map((text, tick) => ({ text, value: values[tick], given: ticks.includes(tick) }));
}

// ---- Handing the marks over: as a file, or to the desk at each change.

function markedAnswer(answer) {
  const work = workOn(answer);
  const [mark, comment] = given(work);
  const { gradeId, points, labels, before, file, decided } = answer;
  const about = { grade_id: gradeId, answer: answer.answer, points, labels, before, file, decided };
  return { ...about, mark, comment, ticks: ticksForStudent(answer, work) };
}

function marksFile(marks) {
  const { format, lesson, page } = data;
  const file = { format, lesson, page, marker: state.marker, revision: state.revision, marks };
  return JSON.stringify(file, null, 1);
}

function download() {
  finishComment();
  change(() => {
    for (const answer of answers.filter(ownWork)) {
      const work = workOn(answer);
      edit(answer, { known: [...new Set([...work.known, String(given(work))])] });
    }
    state.downloaded[data.download] = state.revision;
  });
  undoable = []; // What has been downloaded may be in the gradebook, and can only be marked anew.
  const marks = (desk ? unsent() : answers.filter(ownWork)).map(markedAnswer);
  const blob = new Blob([marksFile(marks)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(blob), download: data.download }).click();
}

const asText = (answer) => JSON.stringify(markedAnswer(answer));
// What the desk is known to hold for each answer.
const onDesk = new Map(answers.map((answer) => [answer, asText(answer)]));
const unsent = () => answers.filter((answer) => onDesk.get(answer) !== asText(answer));
const refusals = new Set();
let isSending = false;
let failure = ""; // Why the last try failed.

// One request at a time, which takes along all that has changed since the last.
async function keepSending() {
  if (isSending) return;
  isSending = true;
  while (unsent().length) {
    try {
      await send();
      failure = "";
    } catch (error) {
      failure = error instanceof TypeError ? "The desk does not answer." : error.message;
    }
    drawSaving();
    if (failure) await new Promise((resume) => setTimeout(resume, 3000));
  }
  isSending = false;
}

async function send(keepalive = false) {
  const sent = unsent().map((answer) => [answer, asText(answer)]);
  const body = marksFile(unsent().map(markedAnswer));
  for (const [answer] of sent) onDesk.delete(answer);
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] };
  const response = await fetch(desk.save, { method: "POST", headers, body, keepalive });
  if (response.status === 403) throw new Error("The desk was restarted: open its new address.");
  const { error, refused } = await response.json();
  if (error) throw new Error(error);
  for (const [answer, text] of sent) onDesk.set(answer, text);
  for (const sentence of refused) refusals.add(sentence);
}

const pendingBlanks = () => answers.filter((answer) => answer.blank && isPending(answer));
const hasChanges = () => state.revision > (state.downloaded[data.download] ?? 0);

const COMMANDS = {
  Enter: () => go(at + 1),
  ArrowRight: () => go(at + 1),
  ArrowLeft: () => go(at - 1),
  u: nextUnmarked,
  a: () => change(() => giveTicks(current(), [...valuesOf(current().question).keys()])),
  0: () => change(() => giveTicks(current(), [])),
  x: () => change(() => edit(current(), { ...untouched(current()), known: workOn(current()).known })),
  b: () => change(() => pendingBlanks().forEach((answer) => giveTicks(answer, []))),
  c: () => $("comment").focus(),
  m: () => $("typed").select(),
  v: () => $("ticks").querySelector("input").select(),
  "=": () => setValues(valuesOf(current().question)),
  z: undo,
  d: () => $("download").hidden || download(),
  n: () => {
    showNames = !showNames && !$("show-names").hidden;
    draw();
  },
};

// ---- Drawing.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function say(id, text) {
  Object.assign($(id), { textContent: text, hidden: !text });
}

function keyButton(key, pressed, words) {
  const button = element("button", {}, element("kbd", { hidden: !key }, key ?? ""), words);
  button.setAttribute("aria-pressed", pressed);
  return button;
}

// Calls `accept` with the number typed in a box, or has the browser say what is wrong with it.
function onNumber(input, accept) {
  input.oninput = () => input.setCustomValidity("");
  input.onchange = () => {
    const text = input.value.trim().replace(",", ".");
    const most = current().points;
    if (!text) return draw();
    if (/^\d*\.?\d+$/.test(text) && Number(text) <= most) return accept(Number(text));
    input.setCustomValidity(`Type a number from 0 to ${most}.`);
    input.reportValidity();
  };
}

function fill(input, value) {
  input.value = value;
  input.setCustomValidity("");
}

let drawn = {}; // The answer and the question whose HTML is in the page.

function draw() {
  const [answer, work] = [current(), workOn(current())];
  if (drawn.question !== answer.question) drawQuestion(questions[answer.question]);
  if (drawn.id !== answer.id) {
    Object.assign($("answer"), { innerHTML: answer.html, lang: answer.language.replace("_", "-") });
    [$("choices").innerHTML, $("own").hidden] = [answer.choices, !answer.choices];
  }
  drawn = answer;
  drawProgress();
  say("place", `Answer ${at + 1} of ${answers.length}, in ${languageName(answer.language)}`);
  say("names", showNames ? answer.names.join(" and ") : "");
  say("notice", notices(answer, work).join("\n"));
  say("mark", isPending(answer) ? "Not marked" : `${markOf(answer)} / ${answer.points}`);
  fill($("typed"), work.ticks ? "" : (work.mark ?? ""));

  const values = valuesOf(answer.question);
  [...$("ticks").children].forEach((row, tick) => {
    row.firstChild.setAttribute("aria-pressed", work.ticks?.includes(tick) ?? false);
    const having = answersTo(answer.question).filter((a) => workOn(a).ticks?.includes(tick));
    row.querySelector("small").textContent = having.length ? `×${having.length}` : "";
    fill(row.lastChild, round(values[tick]));
  });
  const [sum, most] = [round(values.reduce((a, b) => a + b)), round(answer.points)];
  const cap = sum > most ? " No mark will go above that." : "";
  say("sum", sum === most ? "" : `The ticks add up to ${sum}, but the answer is worth ${most}.${cap}`);
  const others = atOtherValues(answer.question).length;
  $("equalise").hidden = !others;
  say("others", `Answers whose ticks were given at other values: ${others}.`);
  drawComments(work);
}

const languageName = (code) =>
  new Intl.DisplayNames("en", { type: "language" }).of(code.split("_")[0]);

function drawQuestion(question) {
  $("question").innerHTML = question.text;
  [$("model").innerHTML, $("model").parentNode.hidden] = [question.model, !question.model];
  $("opening").innerHTML = question.opening;
  const rows = question.ticks.map((tick, index) => {
    const button = keyButton(`${index + 1}`, false, element("span", { innerHTML: tick }));
    button.append(element("small", { className: "muted", title: "How many answers have it" }));
    const title = `What tick ${index + 1} is worth`;
    const input = element("input", { inputMode: "decimal", title, ariaLabel: title });
    button.onclick = () => toggleTick(index);
    onNumber(input, (value) => setValues(valuesOf(current().question).with(index, value)));
    return element("div", { className: "item" }, button, input);
  });
  $("ticks").replaceChildren(...rows);
}

function drawProgress() {
  const marked = answers.filter((answer) => !isPending(answer)).length;
  const blank = answers.filter((answer) => answer.blank && markOf(answer) === 0).length;
  const blanks = blank ? `, counting ${blank} blank with 0` : "";
  const next = !desk && marked === answers.length && hasChanges() ? ". Now download the marks." : "";
  say("progress", `${marked} of ${answers.length} marked${blanks}${next}`);
  answers.forEach((answer, index) => {
    const square = $("strip").children[index];
    square.className = isPending(answer) ? "" : "marked";
    square.title = `Answer ${index + 1}: ${markOf(answer) ?? "not marked"}`;
    square.setAttribute("aria-current", index === at);
  });
  $("blanks").hidden = !pendingBlanks().length;
  $("show-names").setAttribute("aria-pressed", showNames);
  drawSaving();
}

function drawSaving() {
  if (!desk) {
    const advice = "This browser cannot save your work. Download the marks before you close the page.";
    say("unsaved", canSave ? "" : advice);
    say("saved", canSave && hasChanges() ? "Your work is saved in this browser, and not yet downloaded." : "");
    return;
  }
  const troubles = [...refusals];
  if (refusals.size) troubles.push("Reload this page to see the marks that stand.");
  if (failure) troubles.push(`${failure} This page keeps trying. Or download the marks, and drop the file on the desk later.`);
  say("unsaved", troubles.join("\n"));
  say("saved", troubles.length ? "Not all saved" : unsent().length ? "Saving…" : "All saved");
  $("download").hidden = !failure;
}

// Rows are kept where they can be, so that a click which ends a comment still finds its button.
function drawComments(work) {
  const texts = bank();
  texts.forEach((text, index) => {
    const row = $("comments").children[index] ?? $("comments").appendChild(commentRow(index));
    row.querySelector("span").textContent = text;
    row.firstChild.setAttribute("aria-pressed", work.comments.includes(text));
  });
  [...$("comments").children].slice(texts.length).forEach((row) => row.remove());
  const reword = "Reword it for everyone who has it, or empty the box to delete it.";
  say("comment-label", `${rewording === null ? "Write a new comment." : reword} Enter ends it.`);
}

function commentRow(index) {
  const button = keyButton(COMMENT_KEYS[index], false, element("span"));
  button.onclick = () => toggleComment(bank()[index]);
  const reword = element("button", { className: "muted" }, "Edit");
  reword.onclick = () => {
    $("comment").value = rewording = bank()[index];
    $("comment").focus();
    draw();
  };
  return element("div", { className: "item" }, button, reword);
}

function notices(answer, work) {
  const [[before]] = inGradebook(answer);
  const aside = ownWork(answer) ? null : saved(answer);
  return [
    answer.blank && "No answer was found in this notebook.",
    answer.review && `This hand-in is under review: ${desk ? "the desk" : "the class report"} says why.`,
    ...answer.notes.map((note) => `${note}.`),
    before !== null && before !== work.mark && `The gradebook had ${before}.`,
    aside && `It has been marked elsewhere since you gave it ${aside.mark ?? "a comment"} here.`,
    answer.extraCredit && `It also has ${answer.extraCredit} in extra credit, from formgrader.`,
  ].filter(Boolean);
}

// ---- Keys and clicks.

function press(key) {
  const comment = key.length === 1 && bank()[COMMENT_KEYS.indexOf(key)];
  if (Object.hasOwn(COMMANDS, key)) COMMANDS[key]();
  else if (/^[1-9]$/.test(key)) toggleTick(key - 1);
  else if (comment) toggleComment(comment);
  else return false;
  return true;
}

function pressInBox(event) {
  const box = event.target;
  if (event.key === "Escape") {
    [$("comment").value, rewording] = ["", null];
    draw();
  } else if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.blur();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea")) return pressInBox(event);
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (press(key)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, summary");
  if (control?.dataset.key) press(control.dataset.key);
  // After a click with the mouse, Enter must go on to the next answer and not click again.
  if (event.detail) control?.blur();
});

$("comment").onblur = () => document.hasFocus() && finishComment();
onNumber($("typed"), (mark) => change(() => edit(current(), { ticks: null, mark })));
$("strip").append(
  ...answers.map((_, index) => element("button", { tabIndex: -1, onclick: () => go(index) })),
);
addEventListener("storage", () => {
  undoable = [];
  load();
  draw();
});
addEventListener("beforeunload", (event) => {
  finishComment();
  const isTooLong = () => new Blob([marksFile(unsent().map(markedAnswer))]).size > MOST_KEPT_ALIVE;
  if (desk ? failure || isTooLong() : !canSave && hasChanges()) event.preventDefault();
});
// A request that is marked `keepalive` outlives the page.
addEventListener("pagehide", () => desk && unsent().length && send(true).catch(() => {}));
draw();
