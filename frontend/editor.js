// The parts of CodeMirror that the pages use.

export {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
export { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { Compartment, EditorState, StateField } from "@codemirror/state";
export { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
