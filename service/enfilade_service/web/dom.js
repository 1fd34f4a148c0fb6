// Building elements. Strings only ever become text nodes, so what users typed stays text.

const PROPERTIES = new Set(["checked", "disabled", "hidden", "selected", "value"]);
const NOTICE_MS = 8000;

const present = (children) => children.flat(Infinity).filter((child) => child);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  node.append(...present(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("on") || PROPERTIES.has(name)) node[name] = value;
    else node.setAttribute(name, value);
  }
  return node;
}

// Replaces a node's children. The keyboard stays on the control with the same name.
export function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.name;
  node.replaceChildren(...present(children));
  if (focused) node.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

// A failure of the action is shown to the player.
export function button(label, action, attributes = {}) {
  return element("button", { type: "button", onclick: reporting(action), ...attributes }, label);
}

export function select(attributes, labels, chosen) {
  const options = [...labels].map(([value, label]) => element("option", { value, selected: value === chosen }, label));
  return element("select", attributes, options);
}

export const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

export function dialog(title, ...children) {
  const node = element("dialog", { "aria-label": title, onclose: () => node.remove() },
    element("header", {}, element("h2", {}, title), button("Close", () => node.close())), children);
  document.body.append(node);
  node.showModal();
  return node;
}

let noticeTimer;

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}

export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      notify(cited(error));
      if (error.name !== "ApiError") throw error;
    }
  };
}

export const cited = ({ message, rule }) => (rule ? `${message} [${rule}]` : message);
export const words = (name = "") => name.replaceAll("-", " ");
export const rounded = (number = 0) => String(Math.round(number * 10) / 10);
