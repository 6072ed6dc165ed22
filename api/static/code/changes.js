// The difference between two versions.

import { count, el, fill } from "../viewer/dom.js";
import { fetchFiles } from "./files.js";
import { colouredLines, isSmall } from "./highlight.js";

const CONTEXT = 3;

/** Rows of [sign, old index, new index], by a longest common subsequence. `isSmall` bounds its table. */
export function compare(before, after) {
  const width = after.length + 1, common = new Uint16Array((before.length + 1) * width);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const rows = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) rows.push([" ", i++, j++]);
    else if (j === after.length || (i < before.length && common[(i + 1) * width + j] >= common[i * width + j + 1])) rows.push(["-", i++, j]);
    else rows.push(["+", i, j++]);
  }
  return rows;
}

export function listing(label, pre, isPlain) {
  return el(isPlain ? "div.listing.plain" : "div.listing", { tabindex: 0, role: "group", "aria-label": label }, pre);
}

function drawChanges(path, before = "", after = "") {
  if (!isSmall(before) || !isSmall(after)) {
    return [el("h3", {}, path), el("p.note", {}, "It is too large to compare here, so this is its newer text."), listing(path, el("pre", {}, after), true)];
  }
  const rows = compare(...[before, after].map((text) => (text ? text.split("\n") : [])));
  const [old, fresh] = [before, after].map((text) => colouredLines(text, path));
  const isShown = (at) => rows.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(([sign]) => sign !== " ");
  const lines = rows.map(([sign, i, j], at) => {
    if (!isShown(at)) return (at === 0 || isShown(at - 1)) && el("span.line.skipped", {}, "⋯");
    return sign === "-" ? el("del.line", {}, old[i]) : el(sign === "+" ? "ins.line" : "span.line", { "data-number": j + 1 }, fresh[j]);
  });
  const total = (wanted) => rows.filter(([sign]) => sign === wanted).length;
  const totals = el("span.note", {}, ` ${count(total("+"), "line")} added, ${total("-")} removed`);
  return [el("h3", {}, path, totals), listing(path, el("pre", {}, lines))];
}

customElements.define("code-changes", class extends HTMLElement {
  async connectedCallback() {
    try {
      const [{ files: old }, { files: fresh }] = await Promise.all(
        [this.dataset.old, this.dataset.new].map((address) => fetchFiles(address, this.dataset.filename)),
      );
      const changed = [...new Set([...fresh.keys(), ...old.keys()])].filter((path) => old.get(path) !== fresh.get(path));
      const drawn = changed.map((path) => drawChanges(path, old.get(path), fresh.get(path)));
      fill(this, drawn.length ? drawn : el("p.empty", {}, "The two versions have the same source."));
    } catch (error) {
      fill(this, el("p.problem", {}, error.message));
    }
  }
});
