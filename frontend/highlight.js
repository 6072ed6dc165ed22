// Syntax highlighting. A grammar is downloaded only by a page that needs it.

export { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

// `names` are file extensions, and the labels of Markdown's code blocks.
const GRAMMARS = [
  {
    names: ["py", "python"],
    parser: async () => (await import("@lezer/python")).parser,
    language: async () => (await import("./python.js")).pythonLanguage,
  },
  {
    names: ["c", "h"],
    parser: async () => (await import("@lezer/cpp")).parser,
    language: async () => (await import("./cpp.js")).cppLanguage,
  },
];

/** `parser()` is enough to colour text. `language()` adds what an editor needs. */
export function grammarNamed(name) {
  return GRAMMARS.find(({ names }) => names.includes(name.toLowerCase()));
}
