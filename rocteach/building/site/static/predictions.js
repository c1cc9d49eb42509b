// A prediction covers the rest of its section, which gives the answer away, until it is chosen or skipped.

import { all, element, withCode } from "./dom.js";
import { watch } from "./storage.js";

// Whoever follows a link to a covered place has asked to see it.
export function uncover(place) {
  for (const box of all(".prediction.covering")) {
    const follows = box.compareDocumentPosition(place) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (follows && box.parentElement.contains(place)) box.classList.remove("covering");
  }
}

export function startPrediction(box, work) {
  const [choice, skipped] = [`choice-${box.dataset.name}`, `skipped-${box.dataset.name}`];
  const options = all("button[value]", box);

  function explain(letter) {
    const chosen = options.find((button) => button.value === letter);
    const { verdict, why } = chosen?.dataset ?? {};
    box.querySelector(".why").replaceChildren(...(chosen ? [element("b", "", verdict), " ", ...withCode(why)] : []));
    for (const button of options) {
      button.ariaPressed = button === chosen;
      button.classList.toggle("right", Boolean(chosen) && button.value === box.dataset.right);
    }
  }

  // Code that is saved further down the section must not vanish behind the cover.
  function hasWorkBelow() {
    const below = all(`#${CSS.escape(box.id)} ~ .exercise, #${CSS.escape(box.id)} ~ * .exercise`);
    return below.some((exercise) => work.get(`code-${exercise.dataset.name}`));
  }

  watch(() => work.get(choice), explain);
  watch(
    () => !(work.get(choice) || work.get(skipped) || hasWorkBelow()),
    (covers) => box.classList.toggle("covering", covers),
  );
  for (const button of options) {
    button.addEventListener("click", () => {
      // The first choice is the prediction. The others can still be read.
      if (!work.get(choice)) work.set(choice, button.value);
      explain(button.value);
    });
  }
  box.querySelector(".skip").addEventListener("click", () => {
    work.set(skipped, true);
    options.at(-1).focus({ preventScroll: true }); // The button itself is gone.
  });
  return {
    fill(notebook) {
      const letter = work.get(choice);
      if (letter) notebook.edit(box.dataset.cell, (source) => source.replace('"?"', JSON.stringify(letter)));
    },
  };
}
