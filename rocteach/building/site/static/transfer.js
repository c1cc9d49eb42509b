// All the work as one file: save it, open it on another device, or clear this browser.

import { element, notice, saveAs, say, site } from "./dom.js";
import { clearStorage, storage } from "./storage.js";

const FORMAT = "rocedu work";
const VERSION = 1;
const MOST_BYTES = 5e6; // about all that a browser stores for a site

const isText = (value) => typeof value === "string";
const isObject = (value) => value?.constructor === Object;
const isCheck = (key) => key.includes(":check-");

function isSound([key, value]) {
  if (isCheck(key)) {
    return isText(value?.request?.code) && Array.isArray(value.request.earlier) && isObject(value.reply);
  }
  return /^id$|:(id-|choice-|code-|written)/.test(key) ? isText(value) : value !== null;
}

// A check's cards are HTML, which a file from elsewhere must not put into the page. Its verdict stays.
function portable([key, value]) {
  if (!isCheck(key)) return [key, value];
  const { passed, endless } = value.reply;
  return [key, { request: value.request, reply: { passed: passed === true, endless: endless === true } }];
}

const allWork = () => Object.fromEntries(storage.entries().map(portable));

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// The lessons, or the id, where the file would replace something that was typed or chosen here.
function conflicts(entries) {
  const here = allWork();
  const typed = entries.filter(([key]) => /^id$|:(id-|choice-|code-|written|form-)/.test(key));
  const differing = typed.filter(([key, value]) => here[key] && JSON.stringify(here[key]) !== JSON.stringify(value));
  const titleOf = (name) => site.lessons.find((lesson) => lesson.name === name)?.title ?? name;
  return [...new Set(differing.map(([key]) => (key === "id" ? say("student_id") : titleOf(key.split(":")[0]))))];
}

async function open(file) {
  const held = file.size <= MOST_BYTES && parsed(await file.text());
  if (held?.cells) return notice(say("is_notebook", { file: file.name }));
  if (held?.format === FORMAT && held.version > VERSION) return notice(say("too_new", { file: file.name }));
  if (held?.format !== FORMAT || !isObject(held.work) || !Object.entries(held.work).every(isSound)) {
    return notice(say("not_work", { file: file.name }));
  }
  const entries = Object.entries(held.work).map(portable);
  const places = conflicts(entries);
  if (places.length && !confirm(say("really_open", { places: places.join("; ") }))) return notice(say("unchanged"));
  for (const [key, value] of entries) storage.set(key, value);
  return element("p", "", say("opened", { file: file.name }));
}

const box = document.querySelector(".your-work");
const [picker, result] = [box.querySelector("input"), box.querySelector(".result")];

box.querySelector(".save").addEventListener("click", () => {
  const file = `rocedu-work-${new Date().toLocaleDateString("sv")}.json`; // Swedish dates are ISO's.
  saveAs(file, { format: FORMAT, version: VERSION, work: allWork() }, "application/json");
  result.replaceChildren(element("p", "", say("saved", { file })));
});
box.querySelector(".open").addEventListener("click", () => picker.click());
picker.addEventListener("change", async () => {
  if (picker.files.length) result.replaceChildren(await open(picker.files[0]));
  picker.value = "";
});
box.querySelector(".clear").addEventListener("click", () => {
  if (!confirm(say("really_clear"))) return;
  clearStorage();
  result.replaceChildren(element("p", "", say("cleared")));
});
