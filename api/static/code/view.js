// A CodeMirror view in the site's colours, for reading, comparing or editing.

import {
  bracketMatching,
  Compartment,
  Decoration,
  defaultKeymap,
  EditorState,
  EditorView,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  indentUnit,
  keymap,
  lineNumbers,
  StateField,
  syntaxHighlighting,
} from "../vendor/editor.js";
import { grammarNamed } from "../vendor/highlight.js";
import { highlighter } from "./highlight.js";

const tint = (colour, percent) => `color-mix(in srgb, var(${colour}) ${percent}%, var(--surface))`;

const theme = EditorView.theme({
  "&": { maxHeight: "min(34rem, 70vh)", color: "var(--ink)", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: 1.6 },
  ".cm-content": { padding: "0.6rem 0", caretColor: "var(--ink)" },
  ".cm-content[contenteditable=true]": { minHeight: "14rem" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.75rem", paddingRight: "0.5rem" },
  ".cm-specialChar": { color: "var(--problem)" },
  ".keyword": { color: "var(--keyword)" },
  ".string": { color: "var(--string)" },
  ".numeral": { color: "var(--numeral)" },
  ".comment": { color: "var(--faint)" },
  ".marked, & .cm-deletedChunk": {
    background: tint("--problem", 13),
    boxShadow: "inset 3px 0 var(--problem)",
  },
  "&.cm-merge-b .cm-changedLine": {
    background: tint("--accent", 13),
    boxShadow: "inset 3px 0 var(--accent)",
  },
  // The signs tell added lines from removed ones without colour.
  "&.cm-merge-b .cm-changedLineGutter, &.cm-merge-b .cm-deletedLineGutter": { background: "none" },
  ".cm-changeGutter": { width: "1rem" },
  ".cm-changeGutter .cm-gutterElement": { overflow: "hidden" },
  "& .cm-collapsedLines:before, & .cm-collapsedLines:after": { content: "none" },
  ".cm-changedLineGutter::before": { content: '"+"' },
  ".cm-deletedLineGutter::before": { content: '"−"' },
  "& .cm-collapsedLines": { background: "var(--wash)", color: "var(--faint)" },
});

const language = new Compartment();

async function languageOf(path) {
  return (await grammarNamed(path.split(".").at(-1))?.language()) ?? [];
}

/** Marks a line, until that line is edited. */
function markedLine(line) {
  return StateField.define({
    create: () => Decoration.set(Decoration.line({ class: "marked" }).range(line.from)),
    update(marks, { changes, startState }) {
      if (!marks.size) return marks;
      const { from, to } = startState.doc.lineAt(marks.iter().from);
      return changes.touchesRange(from, to) ? Decoration.none : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

export const readOnly = [EditorState.readOnly.of(true), EditorView.editable.of(false)];

/** Chrome would keep the replaced text's colour with an inline style, which the CSP forbids. */
function typeOverSelection({ inputType, data }, view) {
  if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), {
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

/** Tab indents. CodeMirror lets it move the focus just after Escape. */
export function editable({ onChange, onSubmit }) {
  const submit = () => {
    onSubmit();
    return true;
  };
  return [
    history(),
    bracketMatching(),
    indentUnit.of("    "),
    keymap.of([
      { key: "Mod-Enter", run: submit },
      { key: "Ctrl-Enter", run: submit },
      { key: "Tab", run: indentMore, shift: indentLess },
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    EditorView.updateListener.of(
      ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
    ),
    EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
    // A dropped file replaces the whole text (editor.js), so CodeMirror must not insert it too.
    EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
  ];
}

/** Draws `text` into the empty element `frame`. `lineNumber`, if given, is marked and shown. */
export async function createView(frame, { text, path, label, lineNumber, extensions }) {
  const doc = EditorState.create({ doc: text }).doc;
  const line = lineNumber >= 1 && lineNumber <= doc.lines ? doc.line(lineNumber) : null;
  const grammar = await languageOf(path);
  // In a shadow root CodeMirror adopts its style sheets. Elsewhere it would write a <style>
  // element, which the content security policy forbids.
  const root = frame.attachShadow({ mode: "open" });
  return new EditorView({
    root,
    parent: root,
    doc,
    selection: { anchor: line?.from ?? 0 },
    scrollTo: line ? EditorView.scrollIntoView(line.from, { y: "center" }) : undefined,
    extensions: [
      theme,
      lineNumbers(),
      language.of(grammar),
      syntaxHighlighting(highlighter),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: 0 }),
      line ? markedLine(line) : [],
      extensions,
    ],
  });
}

export async function replaceText(view, text, path) {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  view.dispatch({ effects: language.reconfigure(await languageOf(path)) });
}
