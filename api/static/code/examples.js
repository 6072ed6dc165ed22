// Colours the manual's examples. A page loads only the grammars of its own examples.

import { el, fill } from "../viewer/dom.js";

async function colour(code) {
  const [{ grammarNamed, highlightCode }, { highlighter }] = await Promise.all([
    import("../vendor/highlight.js"),
    import("./highlight.js"),
  ]);
  const parser = await grammarNamed(code.className.replace("language-", ""))?.parser();
  if (!parser) return;
  const text = code.textContent;
  const pieces = [];
  const addToken = (token, kind) => pieces.push(kind ? el("span", { class: kind }, token) : token);
  highlightCode(text, parser.parse(text), highlighter, addToken, () => pieces.push("\n"));
  fill(code, pieces);
}

for (const code of document.querySelectorAll('code[class^="language-"]')) colour(code);
