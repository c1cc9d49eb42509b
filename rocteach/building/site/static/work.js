// What the saved work amounts to: whose it is, which checks stand, and how far each lesson has got.

import { site } from "./dom.js";
import { storage, storageUnder } from "./storage.js";

export const workIn = (lesson) => storageUnder(`${lesson}:`);

// Release 0.2 kept an id for each lesson. One of those stands until it is edited.
const idsOfLessons = () => storage.entries().filter(([key, id]) => key.endsWith(":id-0") && id);

export function studentId(lesson) {
  return workIn(lesson).get("id-0") || (storage.get("id") ?? idsOfLessons()[0]?.[1] ?? "");
}

export function setStudentId(lesson, id) {
  const before = studentId(lesson);
  storage.set("id", id);
  for (const [key, own] of idsOfLessons()) if (own === before) storage.set(key, null);
}

// The checks of an exercise that are saved, one for each language at most.
export const checksOf = (work, name) => work.entries("check-").filter(([key]) => key.endsWith(`-${name}`));

// The last check of the exercise's present code, in any language: its `key`, `request` and `reply`.
export function standingCheck(work, name, code = work.get(`code-${name}`)) {
  const found = checksOf(work, name).find(([, { request }]) => request.code === code);
  return found && { key: found[0], ...found[1] };
}

const IS_DONE = {
  checked: (work, name) => standingCheck(work, name)?.reply.passed,
  unchecked: (work, name) => work.get(`code-${name}`),
  written: (work, name) => work.get(name)?.trim(),
  form: (work, name) => work.get(name)?.settled,
};

// A lesson's `state`, its tasks `done` out of the `total`, and the `next` one to do.
export function progressIn(lesson) {
  const work = workIn(lesson.name);
  const open = lesson.tasks.filter(({ kind, name }) => !IS_DONE[kind](work, name));
  const started = work.entries().some(([key, value]) => value !== "" && !key.startsWith("id-"));
  let state = started ? "started" : "new";
  if (started && !open.length) state = "finished";
  return { state, done: lesson.tasks.length - open.length, total: lesson.tasks.length, next: open[0] };
}

// Where to go on: the `lesson`, and the `anchor` in its page. Nothing before the start and after the end.
export function placeToContinue() {
  const inState = (state, lessons) => lessons.find((lesson) => progressIn(lesson).state === state);
  const place = storage.get("place");
  const at = site.lessons.findIndex(({ name }) => name === place?.lesson);
  if (at >= 0 && progressIn(site.lessons[at]).state === "started") {
    return { lesson: site.lessons[at], anchor: place.anchor };
  }
  const onward = [...site.lessons.slice(at + 1), ...site.lessons.slice(0, at + 1)];
  const started = inState("started", onward);
  if (started) return { lesson: started, anchor: progressIn(started).next?.anchor };
  const fresh = inState("finished", onward) && inState("new", onward);
  return fresh && { lesson: fresh };
}
