// Elements that show source. Each holds its text in a <pre>, which shows without JavaScript.
//
//   <code-view data-path data-line>   one file, with that line marked
//   <code-changes data-path>          the changes from its pre.before to its pre.after

import { count, el, fill } from "../viewer/dom.js";

const CONTEXT_LINES = 3;
// After this time the comparison settles for a coarser answer.
const DIFF_LIMITS = { scanLimit: 20000, timeout: 1000 };

async function show(element, text, extensions) {
  const { createView, readOnly } = await import("./view.js");
  const { path, line } = element.dataset;
  const frame = el("div.listing");
  element.append(frame);
  const view = await createView(frame, {
    text,
    path,
    label: path,
    lineNumber: Number(line),
    extensions: [readOnly, extensions],
  });
  for (const pre of element.querySelectorAll("pre")) pre.remove();
  return view;
}

/** How many lines a chunk of the comparison covers in one of the two texts. */
function linesIn(doc, from, to) {
  return from === to
    ? 0
    : doc.lineAt(Math.min(to - 1, doc.length)).number - doc.lineAt(from).number + 1;
}

customElements.define(
  "code-view",
  class extends HTMLElement {
    connectedCallback() {
      show(this, this.querySelector("pre").textContent, []);
    }
  },
);

customElements.define(
  "code-changes",
  class extends HTMLElement {
    async connectedCallback() {
      const { getChunks, getOriginalDoc, unifiedMergeView } = await import("../vendor/merge.js");
      const comparison = unifiedMergeView({
        original: this.querySelector(".before").textContent,
        mergeControls: false,
        highlightChanges: false,
        collapseUnchanged: { margin: CONTEXT_LINES },
        diffConfig: DIFF_LIMITS,
      });
      const { state } = await show(this, this.querySelector(".after").textContent, comparison);
      let added = 0;
      let removed = 0;
      for (const { fromA, toA, fromB, toB } of getChunks(state).chunks) {
        removed += linesIn(getOriginalDoc(state), fromA, toA);
        added += linesIn(state.doc, fromB, toB);
      }
      fill(this.querySelector(".note"), `${count(added, "line")} added, ${removed} removed`);
    }
  },
);
