// Dropping files on a form.

export function acceptDrops(element, take) {
  const hover = (isOver) => element.classList.toggle("dropping", isOver);
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    hover(true);
  });
  element.addEventListener("dragleave", () => hover(false));
  element.addEventListener("drop", (event) => {
    hover(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take(...event.dataTransfer.files);
  });
}

customElements.define(
  "file-drop",
  class extends HTMLElement {
    connectedCallback() {
      acceptDrops(this, (...files) => {
        const chosen = new DataTransfer();
        for (const file of files) chosen.items.add(file);
        this.querySelector("[type=file]").files = chosen.files;
        this.querySelector("button").focus();
      });
    }
  },
);
