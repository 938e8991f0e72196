// Brings an element up to date in place, so that a refresh costs the reader
// nothing: focus, selection, typed text and open folds all stay.
import { fieldsOf, held, hold, touched, written } from "./controls.js";

// A fold's state is the reader's, and these marks are the script's.
const MARKS = ["aria-busy", "aria-invalid", "aria-errormessage", "inert"];
const ownedByReader = (element, name) => MARKS.includes(name) || (name === "open" && element.tagName === "DETAILS");

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function morph(current, fresh) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.nodeValue !== fresh.nodeValue) current.nodeValue = fresh.nodeValue;
    return;
  }
  if (current.matches("output[data-fires]")) return;
  const isForm = current.tagName === "FORM";
  const typed = new Map(isForm ? fieldsOf(current).filter(touched).map((control) => [control, held(control)]) : []);
  for (const { name } of [...current.attributes]) {
    if (!fresh.hasAttribute(name) && !ownedByReader(current, name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (current.getAttribute(name) !== value && !ownedByReader(current, name)) current.setAttribute(name, value);
  }
  morphChildren(current, [...current.childNodes].filter((node) => !node.matches?.("[data-refusal]")), [...fresh.childNodes]);
  if (!isForm) return;
  for (const control of fieldsOf(current)) if (!typed.has(control)) hold(control, written(control));
  for (const [control, value] of typed) hold(control, value);
}

// key keeps a node from turning into another one, such as a field into the next field.
function key(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const named = node.matches(".field, .fields") ? node.querySelector("[name]") : node;
  return node.getAttribute("id") ?? [node.nodeName, node.getAttribute("data-api"), named?.getAttribute("name")].join();
}

// morphChildren replaces old, the last children of parent, with fresh.
export function morphChildren(parent, old, fresh) {
  const spare = Map.groupBy(old, key);
  const pairs = fresh.map((node) => [spare.get(key(node))?.shift(), node]);
  const kept = new Set(pairs.map(([match]) => match));
  let cursor = old.find((node) => kept.has(node)) ?? null;
  for (const node of old) if (!kept.has(node)) node.remove();
  for (const [match, node] of pairs) {
    while (cursor?.matches?.("[data-refusal]")) cursor = cursor.nextSibling;
    if (match === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(match ?? node, cursor);
    if (match) morph(match, node);
  }
}
