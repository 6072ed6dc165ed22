// Colours Python and C. No pattern can fail once it has begun, so the time is linear in the text.

import { el } from "../viewer/dom.js";

const MOST_CHARACTERS = 150_000, MOST_LINES = 4000;
const KINDS = ["comment", "string", "numeral"];
const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?`;

const language = (comment, string, keywords) => ({
  pattern: new RegExp(String.raw`(${comment})|(${string})|(\d[\w.]*)|#?\w+`, "g"),
  keywords: new Set(keywords.split(" ")),
});
const PYTHON = language(
  "#.*",
  `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED}`,
  "False None True and as assert async await break class continue def del elif else except finally for from global if " +
    "import in is lambda nonlocal not or pass raise return try while with yield",
);
const C = language(
  String.raw`//.*|/\*[^]*?(?:\*/|$)`,
  QUOTED,
  "#define #else #endif #if #ifdef #ifndef #include break case char const continue default do double else enum extern " +
    "float for goto if int long return short signed sizeof static struct switch typedef union unsigned void while",
);

export function isSmall(text) {
  return text.length <= MOST_CHARACTERS && text.split("\n").length <= MOST_LINES;
}

/** For each line, its strings and coloured spans. */
export function colouredLines(text, filename) {
  const { pattern, keywords } = /\.[ch]$/i.test(filename) ? C : PYTHON;
  const lines = [[]];
  const add = (piece, kind) => piece.split("\n").forEach((part, at) => {
    if (at) lines.push([]);
    if (part) lines.at(-1).push(kind ? el(`span.${kind}`, {}, part) : part);
  });
  let done = 0;
  for (const found of text.matchAll(pattern)) {
    const kind = KINDS.find((_, group) => found[group + 1]) ?? (keywords.has(found[0]) && "keyword");
    if (!kind) continue;
    add(text.slice(done, found.index));
    add(found[0], kind);
    done = found.index + found[0].length;
  }
  add(text.slice(done));
  return lines;
}

/** Draws the text into a `pre`, with line numbers. Says whether it was small enough for that. */
export function drawCode(pre, text, filename, markedLine) {
  if (!isSmall(text)) return false;
  const line = (pieces, at) => el(at + 1 === markedLine ? "span.line.marked" : "span.line", { "data-number": at + 1 }, pieces);
  pre.replaceChildren(...colouredLines(text, filename).map(line));
  return true;
}
