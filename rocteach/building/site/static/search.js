// Before Sphinx searches: put back the accents that were not typed. After: make each hit open at its place.

import { all } from "./dom.js";

const spellings = new Map(Object.entries(JSON.parse(document.getElementById("spellings").textContent)));
const address = new URL(location);
const typed = address.searchParams.get("q") ?? "";
const query = typed.replace(/\p{L}+/gu, (word) => spellings.get(word.toLowerCase()) ?? word);
if (query !== typed) {
  address.searchParams.set("q", query);
  history.replaceState(null, "", address);
}

const results = document.getElementById("search-results");
new MutationObserver(() => {
  for (const link of all("a", results)) if (!link.hash) link.search = new URLSearchParams({ about: query });
}).observe(results, { childList: true, subtree: true });
