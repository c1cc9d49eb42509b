// A link opens at its place: at its anchor, or where the page best explains the words in `?about=`.

import { all } from "./dom.js";
import { uncover } from "./predictions.js";

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];

// Words that differ only in their endings count as the same, as they do in the search.
function shareFound(wanted, text) {
  const words = wordsOf(text);
  const isFound = (word) => words.some((one) => (word.length > 4 ? one.startsWith(word.slice(0, -2)) : one === word));
  return wanted.filter(isFound).length / wanted.length;
}

// A term is in bold where it is defined. Otherwise a heading is best, and then the first mention.
function placeAbout(text) {
  const wanted = wordsOf(text);
  let [best, most] = [null, 0];
  for (const one of all("article :is(h2, h3, dt, strong, p, li, td, pre):not(.task *, .simulator *)")) {
    let score = shareFound(wanted, one.textContent);
    if (one.matches("strong, dt")) score *= 1 + 0.5 * shareFound(wordsOf(one.textContent), text);
    else if (one.matches("h2, h3")) score *= 1.2;
    if (score > most) [best, most] = [one, score];
  }
  return best?.closest("p, li") ?? best;
}

function arrive() {
  const about = new URLSearchParams(location.search).get("about");
  const anchored = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const place = anchored ?? (about && placeAbout(about));
  if (!place) return;
  uncover(place);
  if (!anchored) place.classList.add("found");
  place.scrollIntoView({ behavior: "instant" });
}

// After the page's other scripts, which cover and uncover parts of it. A reload keeps its own place.
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
if (!isReturn) addEventListener("DOMContentLoaded", arrive);
addEventListener("hashchange", arrive);
