// A written answer. Where the site has the marking guide, its writer can mark it.

import { all, fetchJson, notice, notLoaded, say } from "./dom.js";
import { bind, watch } from "./storage.js";

const FEWEST_WORDS = 15; // Fewer are not yet an attempt.

export function startWritten(box, work, settings) {
  const { name, cell, stub } = box.dataset;
  const field = box.querySelector("textarea");
  const [guide, total] = [box.querySelector(".guide"), box.querySelector(".total")];
  const wordCount = () => field.value.match(/\S+/g)?.length ?? 0;
  bind(
    field,
    () => work.get(name),
    (text) => work.set(name, text || null),
  );
  watch(wordCount, (count) => {
    box.querySelector(".count").textContent = count ? say("word_count", { count }) : "";
    if (count || !guide) return;
    guide.replaceChildren();
    total.replaceChildren();
  });

  function showTotal() {
    const ticks = all("input", guide);
    const sum = (some) => some.reduce((points, tick) => points + Number(tick.value), 0);
    const written = (points) => points.toLocaleString(document.documentElement.lang, { maximumFractionDigits: 2 });
    const points = written(sum(ticks.filter((tick) => tick.checked)));
    total.textContent = ticks.length ? say("own_mark", { points, total: written(sum(ticks)) }) : "";
  }

  async function showGuide() {
    if (wordCount() < FEWEST_WORDS) return guide.replaceChildren(notice(say("write_first")));
    guide.innerHTML = (await fetchJson(settings.solutions))[cell];
    all("input", guide).forEach((tick, i) => (tick.checked = work.get(`ticks-${name}`)?.[i] === true));
    showTotal();
  }

  box.querySelector(".mark")?.addEventListener("click", () => {
    showGuide().catch((error) => guide.replaceChildren(notLoaded(error)));
  });
  guide?.addEventListener("change", () => {
    work.set(`ticks-${name}`, all("input", guide).map((tick) => tick.checked));
    showTotal();
  });
  return {
    warning: () => (field.value.trim() ? null : "no_written"),
    fill(notebook) {
      if (field.value.trim()) notebook.edit(cell, (source) => source.replace(stub, () => field.value));
    },
  };
}
