/** An element. A string among the children is always text, and an empty child is left out. */
export function el(tagAndClasses, attributes = {}, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const parsed = new Map();

/** A picture from our own markup. Never give it a name or a message. */
export function picture(width, height, markup) {
  const source = `<svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${markup}</svg>`;
  if (!parsed.has(source)) {
    const template = document.createElement("template");
    template.innerHTML = source;
    parsed.set(source, template.content.firstChild);
  }
  return parsed.get(source).cloneNode(true);
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function signed(number) {
  return number > 0 ? `+${number}` : String(number).replace("-", "−");
}
