// Brings an element up to date in place, so that a refresh costs the reader
// nothing: focus, selection, typed text and open folds all stay.

// A fold's state is the reader's, not the server's.
const ownedByReader = (element, name) => name === "open" && element.tagName === "DETAILS";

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
  // A form keeps the revision it was filled in against, and its error.
  if (current.matches("form[data-touched]")) return;
  for (const { name } of [...current.attributes]) {
    if (!fresh.hasAttribute(name) && !ownedByReader(current, name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (current.getAttribute(name) !== value && !ownedByReader(current, name)) current.setAttribute(name, value);
  }
  morphChildren(current, [...current.childNodes], [...fresh.childNodes]);
}

// morphChildren replaces old, the last children of parent, with fresh.
export function morphChildren(parent, old, fresh) {
  const key = (node) => node.getAttribute?.("id") ?? node.nodeName;
  const spare = Map.groupBy(old, key);
  const pairs = fresh.map((node) => [spare.get(key(node))?.shift(), node]);
  const kept = new Set(pairs.map(([match]) => match));
  let cursor = old.find((node) => kept.has(node)) ?? null;
  for (const node of old) if (!kept.has(node)) node.remove();
  for (const [match, node] of pairs) {
    if (match === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(match ?? node, cursor);
    if (match) morph(match, node);
  }
}
