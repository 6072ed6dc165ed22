// <code-editor> puts CodeMirror in the place of the text area of the form inside it.
//
//   data-line    a line to mark, as the cause of a rejection
//   data-draft   a key under which this tab keeps what is typed

import { acceptDrops } from "../drop.js";
import { el, fill } from "../viewer/dom.js";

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
      this.form = this.querySelector("form");
      this.area = this.form.elements.source;
      this.filename = this.form.elements.filename;
      this.alert = el("p.problem", { role: "alert", hidden: "" });
      const { createView, editable, replaceText } = await import("./view.js");
      const original = { text: this.area.defaultValue, filename: this.filename.value };
      const frame = el("div.listing");
      this.area.before(frame, this.alert);
      const view = await createView(frame, {
        text: this.area.value,
        path: original.filename,
        label: "Source",
        lineNumber: Number(this.dataset.line),
        extensions: editable({
          onChange: (text) => this.changed(text),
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
        this.upload(new File([this.area.value], this.filename.value));
      });
      acceptDrops(this, (...files) => this.open(files));
    }

    restoreDraft(original) {
      const draft = this.dataset.draft && JSON.parse(sessionStorage.getItem(this.dataset.draft));
      if (!draft || draft.text === this.area.value) return;
      const discard = () => {
        this.setText(original);
        notice.remove();
      };
      const button = el("button.quiet", { type: "button", onclick: discard }, "Discard it");
      const notice = el("p.row.note", {}, "This is your draft from earlier.", button);
      this.prepend(notice);
      this.setText(draft);
    }

    changed(text) {
      this.area.value = text;
      if (!this.dataset.draft) return;
      try {
        sessionStorage.setItem(
          this.dataset.draft,
          JSON.stringify({ text, filename: this.filename.value }),
        );
      } catch {
        // The storage is full, so this draft is not kept.
      }
    }

    async open(files) {
      const [file, another] = files;
      const text = another || /\.ipynb$/i.test(file.name) ? null : await textOf(file);
      if (text === null) {
        const button = el(
          "button.quiet",
          { type: "button", onclick: () => this.upload(...files) },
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
    async upload(...files) {
      const body = new FormData(this.form);
      const button = this.form.querySelector(".send button");
      if (button.disabled) return;
      body.delete("source");
      for (const file of files) body.append("file", file);
      button.disabled = true;
      try {
        const response = await fetch(this.form.action, { method: "POST", body });
        if (response.ok) return location.assign(response.url);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        this.showProblem(
          page.querySelector(".problem")?.textContent ??
            `The server answered ${response.status}. Try again.`,
        );
      } catch {
        this.showProblem("The server cannot be reached. Your code is still here; try again.");
      } finally {
        button.disabled = false;
      }
    }
  },
);
