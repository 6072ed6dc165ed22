// <code-editor> improves the plain form inside it: the text area turns clear, over a coloured copy.
//
//   data-source   where to fetch the text; a zip's files are shown, but cannot be edited
//   data-error    the id of a rejection, whose file and line are marked
//   data-draft    a key under which this tab keeps what is typed

import { acceptDrops } from "../drop.js";
import { el, fill } from "../viewer/dom.js";
import { listing } from "./changes.js";
import { decode, fetchFiles, isZip } from "./files.js";
import { drawCode } from "./highlight.js";

/** The line of `path` that a rejection names first, as "bot.py, line 6" or "bot.c:6:". */
function blamedLine(rejection, path) {
  const place = /^(?:\w+: )?(.{1,400}?)(?:, line |:)(\d+)\b/m.exec(rejection);
  const name = path.split("/").at(-1);
  if (!place || !(`/${path}`.endsWith(`/${place[1]}`) || place[1].endsWith(` ${name}`))) return null;
  return Number(place[2]);
}

function showMark(frame) {
  const marked = frame.querySelector(".marked");
  if (marked) frame.scrollTop = marked.offsetTop - frame.clientHeight / 2;
}

customElements.define("code-editor", class extends HTMLElement {
  async connectedCallback() {
    this.form = this.querySelector("form");
    this.area = this.form.elements.source;
    this.filename = this.form.elements.filename;
    this.rejection = document.getElementById(this.dataset.error)?.textContent ?? "";
    try {
      const upload = this.dataset.source && (await fetchFiles(this.dataset.source, this.filename.value));
      this.hidden = false;
      if (upload?.zipped) return this.showFiles(upload.files);
      if (upload) this.area.value = upload.files.get(this.filename.value);
      else this.restoreDraft();
      this.startEditing();
    } catch (error) {
      fill(this, el("p.caution", {}, error.message)).hidden = false;
    }
  }

  showFiles(files) {
    const isBlamed = (path) => blamedLine(this.rejection, path) !== null;
    const paths = [...files.keys()].sort((a, b) => isBlamed(b) - isBlamed(a));
    fill(this, paths.map((path, at) => {
      const details = el("details.panel", { open: at === 0 }, el("summary", {}, path));
      // Each is drawn when first opened, so that many files cost no more than one.
      details.addEventListener("toggle", () => {
        const pre = el("pre", {}, files.get(path));
        const isDrawn = drawCode(pre, files.get(path), path, blamedLine(this.rejection, path));
        showMark(details.appendChild(listing(path, pre, !isDrawn)));
      }, { once: true });
      return details;
    }));
  }

  restoreDraft() {
    const draft = JSON.parse(sessionStorage.getItem(this.dataset.draft));
    if (!draft || draft.text === this.area.value) return;
    const first = { text: this.area.value, filename: this.filename.value };
    const discard = () => {
      this.setText(first);
      notice.remove();
    };
    const button = el("button.quiet", { type: "button", onclick: discard }, "Discard it");
    const notice = el("p.row.note", {}, "This is your draft from earlier.", button);
    this.prepend(notice);
    [this.area.value, this.filename.value] = [draft.text, draft.filename];
  }

  startEditing() {
    this.pre = el("pre", { "aria-hidden": "true" });
    this.frame = el("div.listing");
    this.alert = el("p.problem", { role: "alert", hidden: "" });
    this.area.before(this.frame, this.alert);
    this.frame.append(this.pre, this.area);
    this.area.rows = 1;
    this.lines = this.area.value.split("\n");
    this.marked = blamedLine(this.rejection, this.filename.value);
    this.draw();
    showMark(this.frame);
    if (this.marked) {
      const start = this.lines.slice(0, this.marked - 1).reduce((sum, line) => sum + line.length + 1, 0);
      this.area.setSelectionRange(start, start);
    }
    this.area.addEventListener("input", () => this.changed());
    this.area.addEventListener("keydown", (event) => this.pressed(event));
    this.form.addEventListener("submit", (event) => this.send(event));
    acceptDrops(this, (file) => this.open(file));
  }

  draw() {
    const isDrawn = drawCode(this.pre, this.area.value, this.filename.value, this.marked);
    this.pre.hidden = !isDrawn;
    this.frame.classList.toggle("plain", !isDrawn);
    if (isDrawn) this.area.scrollTo(0, 0);
  }

  changed() {
    // The mark stays only while its line is as it was rejected.
    if (this.area.value.split("\n")[this.marked - 1] !== this.lines[this.marked - 1]) this.marked = null;
    this.draw();
    try {
      const draft = { text: this.area.value, filename: this.filename.value };
      if (this.dataset.draft) sessionStorage.setItem(this.dataset.draft, JSON.stringify(draft));
    } catch {
      // A full store only costs the draft.
    }
  }

  setText({ text, filename }) {
    [this.area.value, this.filename.value] = [text, filename];
    this.changed();
  }

  /** Enter keeps the indent. Tab is left to move the focus. */
  pressed(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return this.form.requestSubmit();
    const line = this.area.value.slice(0, this.area.selectionStart).split("\n").at(-1);
    const indent = /^[ \t]*/.exec(line)[0] + (/[:{]$/.test(line) ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // Unlike setRangeText, this can be undone.
  }

  async open(file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = isZip(bytes) ? null : decode(bytes);
    this.complain(text === null && `${file.name} is not a text file. Upload a zip from the leaderboard's page.`);
    if (text !== null) this.setText({ text, filename: file.name });
  }

  complain(message) {
    this.alert.hidden = !message;
    this.alert.textContent = message || "";
  }

  /** Sent from here so that a refusal, or a server that is away, loses nothing that was typed. */
  async send(event) {
    event.preventDefault();
    const body = new FormData(this.form), button = this.form.querySelector("button");
    if (button.disabled) return;
    body.delete("source");
    body.set("file", new File([this.area.value], this.filename.value));
    button.disabled = true;
    try {
      const response = await fetch(this.form.action, { method: "POST", body });
      if (response.ok) return location.assign(response.url);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      this.complain(page.querySelector(".problem")?.textContent ?? `The server answered ${response.status}. Try again.`);
    } catch {
      this.complain("The server cannot be reached. Your code is still here; try again.");
    } finally {
      button.disabled = false;
    }
  }
});
