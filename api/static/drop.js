// Dropping a file on a form.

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
    take(event.dataTransfer.files[0]);
  });
}

customElements.define(
  "file-drop",
  class extends HTMLElement {
    connectedCallback() {
      acceptDrops(this, (file) => {
        const chosen = new DataTransfer();
        chosen.items.add(file);
        this.querySelector("[type=file]").files = chosen.files;
        this.querySelector("button").focus();
      });
    }
  },
);
