// Colours the manual's examples.

import { fill } from "../viewer/dom.js";
import { colouredLines } from "./highlight.js";

for (const code of document.querySelectorAll("code.language-python, code.language-c")) {
  const lines = colouredLines(code.textContent.trimEnd(), code.matches(".language-c") ? ".c" : ".py");
  fill(code, lines.map((pieces) => [pieces, "\n"]));
}
