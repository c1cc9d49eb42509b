// What is started and finished, in the menu and on the front page, and the link that continues.

import { all, element, say, site } from "./dom.js";
import { isMastered } from "./mastery.js";
import { follow } from "./storage.js";
import { placeToContinue, progressIn } from "./work.js";

const addressOf = (name) => new URL(`${site.folder}${name}.html`, location.href);

// Each link to the page, in the menu or on the front page, gets a place for its progress.
function badgesOf(name) {
  const links = all(".sidebar-tree a, .lessons a").filter((link) => link.pathname === addressOf(name).pathname);
  return links.map((link) => link.appendChild(element("span", "progress")));
}

function track(name, measure) {
  const badges = badgesOf(name);
  follow(() => {
    const { state, done, total } = measure();
    const text = state === "started" && done ? say("so_far", { done, total }) : site.words[state];
    for (const badge of badges) {
      badge.dataset.state = state;
      badge.textContent = text ?? "";
    }
  });
}

function progressInPractice() {
  const [done, total] = [site.kinds.filter(isMastered).length, site.kinds.length];
  if (!done) return { state: "new" };
  return { state: done === total ? "finished" : "started", done, total };
}

function showContinue() {
  const place = placeToContinue();
  for (const link of all("a.continue")) {
    link.hidden = !place;
    if (!place) continue;
    link.href = Object.assign(addressOf(place.lesson.name), { hash: place.anchor ?? "" });
    link.querySelector("span").textContent = place.lesson.title;
  }
}

for (const lesson of site.lessons) track(lesson.name, () => progressIn(lesson));
track("practice", progressInPractice);
follow(showContinue);
