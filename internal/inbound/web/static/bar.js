// The bar at the foot of the page says what a press did, and offers a way back.
import { button, element, isText } from "./controls.js";
import { shifting } from "./press.js";

const SHOWN_MS = 20000;
const bar = document.getElementById("bar");
let timer;

export function hush() {
  if (bar.contains(document.activeElement)) Object.assign(document.getElementById("main"), { tabIndex: -1 }).focus({ preventScroll: true });
  shifting(() => bar.replaceChildren());
}

// The bar is a whole list away by Tab. In a text box these keys undo the typing.
export function undoByKey(event) {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || isText(event.target)) return;
  [...bar.children].find((offer) => offer.textContent === "Undo")?.click();
}

// actions maps a button's label to what it does.
export function say(text, actions = {}) {
  const buttons = Object.entries({ ...actions, Dismiss: () => {} }).map(([label, act]) => button(label, () => (hush(), act())));
  shifting(() => bar.replaceChildren(element("span", {}, text), ...buttons));
  clearTimeout(timer);
  timer = setTimeout(() => bar.matches(":focus-within") || hush(), SHOWN_MS);
}
