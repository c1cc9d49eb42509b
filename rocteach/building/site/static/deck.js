"use strict";

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.02,
  center: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  controlsTutorial: false,
  scrollActivationWidth: null,
  pdfMaxPagesPerSlide: 1,
  // A question gets a page without its answer, and then one with it.
  pdfSeparateFragments: true,
  defaultTiming: 60,
  plugins: [RevealNotes],
});

// A slider keeps the arrow keys. A presenter's clicker, Space and Esc go back to the deck.
document.addEventListener(
  "keydown",
  (event) => {
    const leaves = ["PageDown", "PageUp", " ", "Escape"].includes(event.key);
    if (!leaves || !event.target.matches(".simulator input")) return;
    event.preventDefault();
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation();
  },
  true,
);

// The speaker's window shows the deck in frames of its own. A slider moves in all of them at once.
// By messages between the windows, since a deck that is opened from a disk shares nothing else.
const sliders = [...document.querySelectorAll(".simulator input")];
const projector = window.parent === window ? null : window.parent.opener;
const peers = new Set(projector ? [projector] : []);

function tell(peer) {
  peer.postMessage({ sliders: sliders.map((slider) => slider.value) }, "*");
}

let isFollowing = false;
for (const slider of sliders) slider.addEventListener("input", () => isFollowing || peers.forEach(tell));
addEventListener("message", ({ data, source }) => {
  if (data?.joins && source.parent.opener === window) {
    peers.add(source);
    tell(source);
  } else if (data?.sliders && peers.has(source)) {
    isFollowing = true;
    sliders.forEach((slider, i) => {
      if (slider.value === data.sliders[i]) return;
      slider.value = data.sliders[i];
      slider.dispatchEvent(new Event("input"));
    });
    isFollowing = false;
    for (const peer of peers) if (peer !== source) tell(peer);
  }
});
projector?.postMessage({ joins: true }, "*");

// A translation, or another machine's font, may need more room. Text gives up to a fifth of its size.
function shrink(box) {
  const size = parseFloat(getComputedStyle(box).fontSize);
  for (let share = 0.96; share >= 0.79 && box.scrollHeight > box.clientHeight; share -= 0.04) {
    box.style.fontSize = `${share * size}px`;
  }
}

// Simulators and a notebook's tables are drawn for a page. On a slide they fill their place.
function fit(slide) {
  for (const column of slide.querySelectorAll(".column")) {
    column.style.fontSize = "";
    shrink(column);
  }
  for (const drawn of slide.querySelectorAll(".simulator .picture, .card > *")) {
    const place = drawn.parentElement;
    const beside = place.querySelector(".sentence")?.offsetWidth ?? 0;
    drawn.style.zoom = "";
    const across = (place.clientWidth - beside - 8) / drawn.offsetWidth;
    const zoom = Math.min(across, (place.clientHeight - 8) / drawn.offsetHeight, 2.2);
    if (zoom > 0) drawn.style.zoom = zoom;
  }
}

Reveal.on("ready", (event) => fit(event.currentSlide));
Reveal.on("slidechanged", (event) => fit(event.currentSlide));
Reveal.on("pdf-ready", () => {
  fit(document);
  document.documentElement.classList.add("laid-out");
});
