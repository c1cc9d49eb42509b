// A notebook's forms. What each setting shows was recorded when the site was built.
// A form that is one switch, such as "open the test set", is thrown once and locks those above it.

import { all, fetchJson, notLoaded, say } from "./dom.js";
import { watch } from "./storage.js";

// `boxes` are the forms that follow each other in the notebook, each of which may use those above it.
export function startForms(boxes, work) {
  const { name, address } = boxes[0].dataset;
  const rows = boxes.flatMap((box) => all(".field", box));
  const fields = rows.map((row) => ({ ...JSON.parse(row.dataset.field), row, box: row.closest(".form") }));

  // Values are kept as Python writes them.
  function valueOf(field) {
    const saved = work.get(name)?.values?.[field.name];
    return field.values.includes(saved) ? saved : field.start;
  }

  const isSettled = () => fields.some((field) => field.is_switch && valueOf(field) !== field.start);

  function choose(field, value) {
    if (isSettled()) return; // in another tab
    const values = Object.fromEntries(fields.map((one) => [one.name, one === field ? value : valueOf(one)]));
    work.set(name, { values, settled: field.is_switch });
  }

  async function outputs() {
    const recorded = await fetchJson(address);
    const upTo = (i) => fields.filter((field) => boxes.indexOf(field.box) <= i);
    return boxes.map((_, i) => recorded[i][upTo(i).map(valueOf).join("\n")]);
  }

  function show() {
    for (const field of fields) {
      const control = field.row.querySelector("select, input, button");
      control.disabled = isSettled();
      if (field.is_switch) continue;
      control.value = field.values.indexOf(valueOf(field));
      if (control.type !== "range") continue;
      control.ariaValueText = field.row.querySelector(".value").textContent = valueOf(field);
    }
    for (const note of boxes.flatMap((box) => all(".settled", box))) note.hidden = !isSettled();
    const results = boxes.map((box) => box.querySelector(".outputs"));
    outputs().then(
      (made) => results.forEach((result, i) => (result.innerHTML = made[i].html)),
      (error) => results.forEach((result) => result.replaceChildren(notLoaded(error))),
    );
  }

  watch(() => fields.map(valueOf), show);
  for (const field of fields) {
    const control = field.row.querySelector("select, input, button");
    if (field.is_switch) {
      const choices = () => fields.filter((one) => one !== field).map((one) => `${one.name} = ${valueOf(one)}`);
      const question = () => say("really_settle", { choices: choices().join("\n") });
      control.addEventListener("click", () => confirm(question()) && choose(field, "True"));
    } else {
      control.addEventListener("input", () => choose(field, field.values[control.value]));
    }
  }
  return {
    warning: () => (fields.some((field) => field.is_switch) && !isSettled() ? "not_settled" : null),
    // As Colab does it: each value goes into its line, and the outputs under the cell.
    async fill(notebook) {
      if (!work.get(name)) return;
      for (const field of fields) {
        const line = new RegExp(`^${field.name} *=.*?(?= *# *@param)`, "m");
        notebook.edit(field.box.dataset.cell, (source) => source.replace(line, () => `${field.name} = ${valueOf(field)}`));
      }
      (await outputs()).forEach(({ cards }, i) => notebook.show(boxes[i].dataset.cell, cards));
    },
  };
}
