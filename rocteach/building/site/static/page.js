// Wide code and tables scroll, and so does a long output. Let the keyboard reach them.
"use strict";

function markScrolling() {
  const boxes = "article :is(pre, .table-wrapper, .math-wrapper, .formulas, .card, .card div, .stem)";
  for (const box of document.querySelectorAll(boxes)) {
    const long = box.matches("pre") && box.scrollHeight > box.clientHeight;
    if (long || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

new ResizeObserver(markScrolling).observe(document.querySelector("article"));
