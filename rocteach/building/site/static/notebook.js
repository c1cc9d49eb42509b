// The released notebook, into whose own cells the page's work is written.

import { say } from "./dom.js";

export function editable(released) {
  const json = structuredClone(released);

  function cellWith(id) {
    const cell = json.cells.find((one) => one.id === id);
    if (!cell) throw new Error(say("site_changed"));
    return cell;
  }

  return {
    json,
    edit(id, change) {
      const cell = cellWith(id);
      cell.source = change([cell.source].flat().join("")).split(/(?<=\n)/);
    },
    // Each of `cards` has a text by its media type.
    show(id, cards) {
      cellWith(id).outputs = cards.map((data) => ({ output_type: "display_data", metadata: {}, data }));
    },
  };
}
