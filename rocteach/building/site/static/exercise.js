// An exercise: its editor, its check, its hints and, where the site has them, its worked solution.

import { all, element, fetchJson, fromHtml, notice, notLoaded, say, withCode } from "./dom.js";
import { editorIn } from "./editor.js";
import { Stopped } from "./python.js";
import { watch } from "./storage.js";
import { checksOf, standingCheck } from "./work.js";

const aside = (text) => element("p", "aside", ...withCode(text));

// Cards are the course's own HTML, in which the check has escaped all that the student wrote.
function shown(reply, name) {
  const parts = (reply.cutShort ?? []).map((other) => notice(say("cut_short", { name: other })));
  if (reply.printed) parts.push(element("pre", "printed", reply.printed));
  if (reply.endless) parts.push(notice(say("endless", { name })));
  if (reply.lacks) parts.push(notice(say("lacks", { module: reply.lacks })));
  if (reply.line) parts.push(notice(say("error", reply)));
  if (reply.error) parts.push(element("pre", "printed", reply.error));
  return [...parts, ...(reply.cards ?? []).map((card) => fromHtml("card", card["text/html"]))];
}

// For a check that was made in another language, or on another device.
function verdictOnly({ passed }, name) {
  const text = say(passed ? "passed_before" : "failed_before", { name });
  return [element("p", passed ? "verdict right" : "verdict", ...withCode(text))];
}

// Whether the placeholder has given way to code that returns something computed.
function isAttempt(code) {
  const statements = code.replace(/"""[^]*?"""|#.*/g, "");
  return !statements.includes("NotImplementedError") && /\b(return|lambda)\b(?!\s*None\b)\s*(\(|.*[a-z])/i.test(statements);
}

function startHints(box, work, key) {
  const [hints, button] = [all(".hints li", box), box.querySelector(".hint")];
  if (!button) return;
  watch(
    () => Number(work.get(key)),
    (given) => {
      hints.forEach((hint, i) => (hint.hidden = i >= given));
      box.querySelector(".last-hint").hidden = given < hints.length;
    },
  );
  button.addEventListener("click", () => work.set(key, Math.min(Number(work.get(key)) + 1, hints.length)));
}

function startSolution(box, address, isEarned) {
  const offer = box.querySelector(".solution");
  if (!offer) return;
  const worked = offer.querySelector("div");
  watch(isEarned, (earned) => Object.assign(offer, { hidden: !earned, open: false }));
  offer.addEventListener("toggle", () => {
    if (!offer.open) return;
    fetchJson(address).then(
      (solutions) => (worked.innerHTML = solutions[box.dataset.cell]),
      (error) => worked.replaceChildren(notLoaded(error)),
    );
  });
}

// `earlier` are the exercises above this one, whose code runs first.
export function startExercise(box, earlier, { work, settings, checker }) {
  const { name } = box.dataset;
  const [result, checkButton] = [box.querySelector(".result"), box.querySelector(".check")];
  const key = `check-${document.documentElement.lang}-${name}`;
  const editor = editorIn(box.querySelector(".editor"), {
    coloured: Boolean(settings.runtime),
    onChange: (code) => work.set(`code-${name}`, code === editor.stub ? null : code),
    onRun: () => checkButton?.click(),
  });
  const request = () => ({ name, code: editor.value, earlier: earlier.map((other) => other.code()) });
  const standing = () => standingCheck(work, name, editor.value);

  function record(asked, reply) {
    for (const [other] of checksOf(work, name)) if (other !== key) work.set(other, null);
    work.set(key, { request: asked, reply });
    if (isAttempt(asked.code) && !reply.error) work.set(`tried-${name}`, true);
  }

  // Code that never ends is blamed on its own exercise. Of an earlier one, only the functions are then used.
  async function check(where) {
    const asked = request();
    const cells = earlier.map((other) => ({ name: other.name, code: other.code(), endless: other.isEndless() }));
    try {
      const reply = await checker(where, { ...asked, earlier: cells });
      record(asked, { ...reply, cutShort: cells.filter((cell) => cell.endless).map((cell) => cell.name) });
    } catch (error) {
      if (error.exercise === name) record(asked, { endless: true });
      const culprit = earlier.find((other) => other.name === error.exercise && !other.isEndless());
      culprit?.blame();
      if (error.byItself && culprit) return check(where);
      if (!(error.byItself && error.exercise === name)) throw error;
    }
  }

  function showResult() {
    const last = standing() ?? { key, ...work.get(key) };
    if (!last.reply) return result.replaceChildren();
    const isWhole = last.key === key && ("printed" in last.reply || last.reply.endless);
    const parts = isWhole ? shown(last.reply, name) : verdictOnly(last.reply, name);
    const changed = changedSince(last.request);
    if (changed.length) parts.push(aside(say("uses_changed", { names: changed.join(", ") })));
    result.replaceChildren(...parts);
  }

  // The earlier exercises that this one calls, and that were edited after that check.
  function changedSince(asked) {
    const used = earlier.filter((other) => asked?.code.includes(other.name));
    return used.filter((other) => !asked.earlier.includes(other.code())).map((other) => `\`${other.name}\``);
  }

  function trouble(error) {
    if (!(error instanceof Stopped)) return notice(say("failed", { error: error.message }));
    return notice(error.exercise ? say("endless", { name: error.exercise }) : say("stopped"));
  }

  watch(
    () => work.get(`code-${name}`),
    (code) => (editor.value = code ?? editor.stub),
  );
  startHints(box, work, `hints-${name}`);
  startSolution(box, settings.solutions, () =>
    Boolean(checkButton ? work.get(`tried-${name}`) || standing()?.reply.passed : isAttempt(editor.value)),
  );
  box.querySelector(".reset").addEventListener("click", () => {
    if (!confirm(say("really_reset"))) return;
    for (const [saved] of checksOf(work, name)) work.set(saved, null);
    work.set(`code-${name}`, null);
  });
  if (checkButton) {
    watch(() => [checksOf(work, name), changedSince(standing()?.request)], showResult);
    watch(
      () => !standing(),
      (isOutdated) => result.classList.toggle("outdated", isOutdated),
    );
    checkButton.addEventListener("click", () => {
      result.replaceChildren();
      check(box).then(showResult, (error) => result.replaceChildren(trouble(error)));
    });
  }

  // The check's cards, if nothing that it ran has changed since.
  function cards() {
    const last = standing();
    const isFresh = last?.key === key && JSON.stringify(last.request) === JSON.stringify(request());
    return isFresh ? last.reply.cards : undefined;
  }

  return {
    name,
    cards,
    check: checkButton && check,
    code: () => editor.value,
    isTried: () => editor.value !== editor.stub,
    isEndless: () => Boolean(standing()?.reply.endless),
    passes: () => Boolean(cards() && standing().reply.passed),
    blame: () => record(request(), { endless: true }),
    fill(notebook) {
      notebook.edit(box.dataset.cell, () => editor.value);
      if (cards()) notebook.show(box.dataset.test, cards());
    },
  };
}
