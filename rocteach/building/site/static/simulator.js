// A slider picks one of the frames that were drawn when the site was built.
// Plain scripts, and no fetch, so that a deck also works when it is opened from a disk.
"use strict";

async function loadFrames(address) {
  const script = Object.assign(document.createElement("script"), { src: address });
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = reject;
    document.head.append(script);
  });
  const packed = Uint8Array.from(atob(script.frames), (letter) => letter.charCodeAt(0));
  const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

function startSimulator(box) {
  const moving = box.querySelector(".moving");
  const sentence = box.querySelector(".sentence");
  const controls = [...box.querySelectorAll(".control")].map((row) => ({
    row,
    slider: row.querySelector("input"),
    stops: JSON.parse(row.dataset.stops),
  }));
  let frames, loading;

  function draw() {
    let index = 0;
    for (const { row, slider, stops } of controls) {
      row.querySelector(".value").textContent = stops[slider.value];
      slider.setAttribute("aria-valuetext", stops[slider.value]);
      index = index * stops.length + slider.valueAsNumber;
    }
    [moving.innerHTML, sentence.textContent] = frames[index];
  }

  function load() {
    loading ??= loadFrames(box.dataset.frames).then(
      (loaded) => {
        frames = loaded;
        draw();
        box.classList.add("ready");
      },
      () => {
        loading = undefined;
        sentence.textContent = box.dataset.failed;
      },
    );
    return loading;
  }

  const move = () => (frames ? draw() : load());
  for (const { row, slider } of controls) {
    slider.addEventListener("input", move);
    row.querySelector("button")?.addEventListener("click", () => {
      slider.stepUp();
      slider.dispatchEvent(new Event("input"));
    });
    // On paper nobody can move a slider, so it stands where the picture says most.
    if (location.search.includes("print-pdf")) slider.value = row.dataset.printed;
  }
  load();
}

document.querySelectorAll(".simulator").forEach(startSimulator);
