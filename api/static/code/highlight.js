// Gives each kind of token a class. pages.css has their colours.

import { tagHighlighter, tags } from "../vendor/highlight.js";

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null, tags.processingInstruction], class: "keyword" },
  { tag: [tags.string, tags.character], class: "string" },
  { tag: tags.number, class: "numeral" },
  { tag: tags.comment, class: "comment" },
]);
