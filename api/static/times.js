// Times in the visitor's own zone. The text is in a shadow root, which a live refresh leaves alone.
//
//   <local-time datetime>   that instant
//   <time-left seconds>     counts down by the server's clock, and refreshes the page at zero

import { refresh } from "./live.js";

const FORMAT = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
const UNITS = [
  ["d", 86400, Infinity],
  ["h", 3600, 24],
  ["min", 60, 60],
  ["s", 1, 60],
];

function show(element, text) {
  (element.shadowRoot ?? element.attachShadow({ mode: "open" })).textContent = text;
}

function inWords(seconds) {
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  return UNITS.slice(first, first + 2)
    .map(([unit, size, most]) => `${Math.floor(seconds / size) % most} ${unit}`)
    .join(" ");
}

customElements.define(
  "local-time",
  class extends HTMLElement {
    static observedAttributes = ["datetime"];
    attributeChangedCallback(_name, _old, value) {
      show(this, FORMAT.format(new Date(value)));
    }
  },
);

customElements.define(
  "time-left",
  class extends HTMLElement {
    static observedAttributes = ["seconds"];
    attributeChangedCallback(_name, _old, value) {
      this.end = Date.now() + 1000 * value;
      if (this.isConnected) this.tick();
    }
    connectedCallback() {
      this.tick();
    }
    disconnectedCallback() {
      clearTimeout(this.timer);
    }
    tick() {
      clearTimeout(this.timer);
      const left = Math.ceil((this.end - Date.now()) / 1000);
      show(this, left > 0 ? `${inWords(left)} left` : "no time left");
      if (left > 0) this.timer = setTimeout(() => this.tick(), 1000);
      else refresh(true);
    }
  },
);

for (const field of document.querySelectorAll("[name=zone][list]"))
  field.value ||= FORMAT.resolvedOptions().timeZone;
