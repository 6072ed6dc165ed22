// <code-editor> puts CodeMirror in the place of the text area of the form inside it.
//
//   data-line            a line to mark, as the cause of a rejection
//   data-draft           a key under which this browser keeps what is typed
//   data-keeps-uploaded  the draft stays after an upload, to be worked on further

import { acceptDrops } from "../drop.js";
import { confirmed } from "../forms.js";
import { el, fill } from "../viewer/dom.js";
import { readDraft, removeDraft, writeDraft } from "./drafts.js";

const POLL_MS = 500;
const KEYS = "Tab indents; Escape and then Tab leaves the editor. Ctrl-Enter uploads.";

const pageOf = async (response) =>
  new DOMParser().parseFromString(await response.text(), "text/html");

/** Null unless the file is UTF-8 text. Other encodings, and zips, are the server's to read. */
async function textOf(file) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

customElements.define(
  "code-editor",
  class extends HTMLElement {
    async connectedCallback() {
      if (this.form) return; // A live page has only moved it.
      this.form = this.querySelector("form");
      this.area = this.form.elements.source;
      this.filename = this.form.elements.filename;
      this.name = this.form.elements.name;
      this.progress = el("p.waiting", { role: "status", hidden: "" }, "Playing a few deals.");
      this.alert = el("p.problem", { role: "alert", hidden: "" });
      const { createView, editable, replaceText } = await import("./view.js");
      const original = { text: this.area.defaultValue, filename: this.filename.value };
      const frame = el("div.listing");
      this.original = original.text;
      this.area.before(frame, el("p.note.optional", {}, KEYS), this.alert, this.progress);
      const view = await createView(frame, {
        text: this.area.value,
        path: original.filename,
        label: "Source",
        lineNumber: Number(this.dataset.line),
        extensions: editable({
          onChange: (text) => {
            this.area.value = text;
            this.keepDraft();
          },
          onSubmit: () => this.form.requestSubmit(),
        }),
      });
      this.setText = ({ text, filename }) => {
        this.filename.value = filename;
        replaceText(view, text, filename);
      };
      this.area.hidden = true;
      this.area.required = false;
      this.area.removeAttribute("aria-label"); // The editor has this label now.
      this.restoreDraft(original);
      this.form.addEventListener("submit", (event) => {
        event.preventDefault();
        const file = new File([this.area.value], this.filename.value);
        if (event.submitter?.name === "try") this.tryOut(event.submitter.formAction, file);
        else this.upload([file], true);
      });
      this.name?.addEventListener("input", () => this.keepDraft(this.isUploaded));
      acceptDrops(this, (...files) => this.open(files));
    }

    restoreDraft(original) {
      const draft = readDraft(this.dataset.draft);
      if (!draft) return;
      // The name outlives a discarded draft, or the next upload would make another bot.
      if (this.name && draft.name) this.name.value = draft.name;
      if (draft.text === this.area.value) return;
      const discard = async () => {
        const lost = this.isUploaded
          ? "It was uploaded, so it stays on its version's page."
          : "What you typed is lost.";
        if (!(await confirmed(`Discard this draft? ${lost}`, "Discard it"))) return;
        this.setText(original);
        notice.remove();
      };
      const button = el("button.quiet", { type: "button", onclick: discard }, "Discard it");
      const words = draft.isSafe
        ? "This is what you last uploaded here."
        : "This is your draft from earlier.";
      const notice = el("p.row.note", {}, words, button);
      this.prepend(notice);
      this.setText(draft);
      this.keepDraft(draft.isSafe);
    }

    keepDraft(isUploaded = false) {
      const text = this.area.value;
      this.isUploaded = isUploaded;
      const draft = { text, filename: this.filename.value, name: this.name?.value };
      if (
        !writeDraft(this.dataset.draft, { ...draft, isSafe: isUploaded || text === this.original })
      )
        this.showProblem("This browser cannot keep a draft, so do not leave before you upload.");
    }

    async open(files) {
      const [file, another] = files;
      const text = another || /\.ipynb$/i.test(file.name) ? null : await textOf(file);
      if (text === null) {
        const button = el(
          "button.quiet",
          { type: "button", onclick: () => this.upload(files, false) },
          another ? "Upload them as one bot" : "Upload it as it is",
        );
        const problem = another
          ? "Only one file can be edited here. "
          : `${file.name} is not UTF-8 source text, so it cannot be edited here. `;
        return this.showProblem([problem, button]);
      }
      this.showProblem(null);
      this.setText({ text, filename: file.name });
    }

    showProblem(message) {
      fill(this.alert, message).hidden = !message;
    }

    /** Sent with fetch, so that nothing typed is lost if the server refuses it or is down. */
    async send(address, files, onAccepted) {
      const body = new FormData(this.form);
      const buttons = [...this.form.querySelectorAll(".send button")];
      if (buttons[0].disabled) return;
      body.delete("source");
      for (const file of files) body.append("file", file);
      for (const button of buttons) button.disabled = true;
      this.showProblem(null);
      try {
        const response = await fetch(address, { method: "POST", body });
        if (response.ok) return await onAccepted(response);
        this.showProblem(
          (await pageOf(response)).querySelector(".problem")?.textContent ??
            `The server answered ${response.status}. Try again.`,
        );
      } catch {
        this.showProblem("The server cannot be reached. Your code is still here; try again.");
      } finally {
        this.progress.hidden = true;
        for (const button of buttons) button.disabled = false;
      }
    }

    upload(files, isTheText) {
      return this.send(this.form.action, files, (response) => {
        if (isTheText && "keepsUploaded" in this.dataset) this.keepDraft(true);
        else if (isTheText) removeDraft(this.dataset.draft);
        location.assign(response.url);
      });
    }

    /** Waits here, so that a draft which cannot even load is mended without leaving the editor. */
    tryOut(address, file) {
      return this.send(address, [file], async (response) => {
        this.progress.hidden = false;
        let page = await pageOf(response);
        while (page.querySelector("main .waiting")) {
          await new Promise((resolve) => setTimeout(resolve, POLL_MS));
          page = await pageOf(await fetch(response.url));
        }
        const refusal = page.getElementById("refusal");
        if (refusal) this.showProblem(refusal.textContent);
        else location.assign(response.url);
      });
    }
  },
);
