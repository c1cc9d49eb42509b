// A lesson's page: starts each of its tasks, and gathers them into the notebook to hand in.
// A task has `fill`, which writes it into the notebook, and may have a `warning` for the download.

import { checkerFor } from "./checking.js";
import { all, element, fetchJson, notice, saveAs, say } from "./dom.js";
import { startExercise } from "./exercise.js";
import { startForms } from "./forms.js";
import { editable } from "./notebook.js";
import { startPrediction } from "./predictions.js";
import { bind, storage } from "./storage.js";
import { setStudentId, studentId, workIn } from "./work.js";
import { startWritten } from "./written.js";

const handIn = document.querySelector(".hand-in");
const settings = JSON.parse(handIn.dataset.settings);
const work = workIn(settings.lesson);

function startIdentity(box) {
  const [own, ...partners] = all("input", box);
  bind(
    own,
    () => studentId(settings.lesson),
    (id) => setStudentId(settings.lesson, id),
  );
  partners.forEach((field, i) =>
    bind(
      field,
      () => work.get(`id-${i + 1}`),
      (id) => work.set(`id-${i + 1}`, id),
    ),
  );
  const ids = () => [own, ...partners].map((field) => field.value.trim());
  return {
    warning: () => (ids().every(Boolean) ? null : "no_id"),
    fill(notebook) {
      const left = ids();
      const filled = (line) => line.replaceAll('""', () => JSON.stringify(left.shift()));
      notebook.edit(box.dataset.cell, (source) => source.replace(/^\w+ = .*/m, filled));
    },
  };
}

const checker = checkerFor(settings);
const exercises = [];
for (const box of all(".exercise")) exercises.push(startExercise(box, [...exercises], { work, settings, checker }));
const formsNamed = (name) => all(".form").filter((box) => box.dataset.name === name);
const tasks = [
  ...all(".identity").map(startIdentity),
  ...all(".prediction").map((box) => startPrediction(box, work)),
  ...exercises,
  ...[...new Set(all(".form").map((box) => box.dataset.name))].map((name) => startForms(formsNamed(name), work)),
  ...all(".written").map((box) => startWritten(box, work, settings)),
];

for (const box of all(".task[id]")) {
  const remember = () => storage.set("place", { lesson: settings.lesson, anchor: box.id });
  for (const type of ["click", "input"]) box.addEventListener(type, remember);
}

async function download(report) {
  const tried = exercises.filter((exercise) => exercise.isTried());
  try {
    for (const exercise of tried) if (!exercise.cards() && !exercise.isEndless()) await exercise.check?.(handIn);
  } catch {
    // Stopped, or without Python: the work is still handed in, and the report names what is unchecked.
  }
  const notebook = editable(await fetchJson(settings.notebook));
  for (const task of tasks) await task.fill(notebook);
  const file = settings.notebook.split("/").at(-1);
  saveAs(file, notebook.json, "application/x-ipynb+json");

  const passed = exercises.filter((exercise) => exercise.passes()).length;
  report.append(element("p", "", say("downloaded", { file, passed, total: exercises.length })));
  for (const { name } of tried.filter((exercise) => exercise.isEndless())) {
    report.append(notice(say("endless", { name })));
  }
  const unchecked = tried.filter((exercise) => !exercise.cards()).map(({ name }) => `\`${name}\``);
  if (unchecked.length) report.append(notice(say("unchecked", { names: unchecked.join(", ") })));
}

function askToDownload(anyway) {
  const report = handIn.querySelector(".result");
  const warnings = [...new Set(tasks.map((task) => task.warning?.()).filter(Boolean))];
  const waits = warnings.length > 0 && !anyway;
  report.replaceChildren(...warnings.map((key) => notice(say(key))));
  handIn.querySelector(".anyway").hidden = !waits;
  if (waits) return;
  download(report).catch((error) => report.append(notice(say("no_download", { error: error.message }))));
}

handIn.querySelector(".download").addEventListener("click", () => askToDownload(false));
handIn.querySelector(".anyway").addEventListener("click", () => askToDownload(true));
