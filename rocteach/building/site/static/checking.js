// Runs a check in Python, while a box of the page shows how far it has got and a button to stop it.

import { all, say } from "./dom.js";
import { pythonFor } from "./python.js";

const megabytes = (bytes) => Math.round(bytes / 1e6);

export function checkerFor(settings) {
  const python = pythonFor(settings);
  for (const button of all(".stop")) button.addEventListener("click", python.stop);

  return async (box, request) => {
    const activity = box.querySelector(".activity");
    const [label, bar] = all("span, progress", activity);

    function show({ done, total, running }) {
      if (done < total) {
        label.textContent = say("loading", { done: megabytes(done), total: megabytes(total) });
        bar.value = done / total;
      } else {
        label.textContent = running ? say("running", { name: running }) : say("starting");
        bar.removeAttribute("value");
      }
    }

    const buttons = all(".check, .download, .anyway");
    const focused = document.activeElement;
    for (const button of buttons) button.disabled = true;
    show({});
    activity.hidden = false;
    try {
      return await python.check(request, show);
    } finally {
      activity.hidden = true;
      for (const button of buttons) button.disabled = false;
      if (document.activeElement === document.body || activity.contains(document.activeElement)) {
        focused.focus({ preventScroll: true });
      }
    }
  };
}
