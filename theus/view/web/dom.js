// Make elements. Invariant: a string becomes a text node, and is never read as markup.

const byId = (id) => document.getElementById(id);

/** `name` is a tag with optional classes, as in "span.muted". Empty children are left out. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const set = (element, properties) => Object.assign(element, properties);

function tinted(element, hue) {
  element.style.setProperty("--hue", `var(--${hue})`);
  return element;
}
