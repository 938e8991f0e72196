// What is typed into a form is kept in the browser until it is sent or
// discarded, and is the same in every tab.
import { say } from "./bar.js";
import { button, element, fieldsOf, held, hold, isText, keyOf, touched, written } from "./controls.js";
import { on } from "./live.js";
import { shifting } from "./press.js";

const PREFIX = "draft ";
const nameOf = (form) => PREFIX + (form.dataset.draft ?? form.dataset.api);
const forms = () => [...document.querySelectorAll("form[data-api]")];
const stored = (name) => JSON.parse(localStorage.getItem(name));
const pinsOf = (form) => [...form.querySelectorAll("[data-pin]")];
const typedIn = (form) => fieldsOf(form).filter((control) => control.name !== "each" && touched(control));
const here = () => location.pathname + location.search;

// A draft has the values typed, what the node had written there at the time, and any request whose answer is not known.
const drafts = new WeakMap();
export const draftOf = (form) => drafts.get(form) ?? drafts.set(form, { values: {}, seen: {} }).get(form);
// sending names the drafts that are on their way.
const sending = new Set();

export const forget = (form) => localStorage.removeItem(nameOf(form));

export function remember(form) {
  const draft = draftOf(form);
  const typed = typedIn(form);
  const watched = typed.length ? [...typed, ...pinsOf(form)] : [];
  draft.values = Object.fromEntries(typed.map((control) => [keyOf(control), held(control)]));
  draft.seen = Object.fromEntries(watched.map((control) => [keyOf(control), draft.seen[keyOf(control)] ?? written(control)]));
  draft.text = typed.filter(isText).map(held).join("\n").trim();
  draft.page = here();
  try {
    if (typed.length) localStorage.setItem(nameOf(form), JSON.stringify(draft));
    else forget(form);
  } catch {
    say("This browser has no room to keep what you are typing.");
  }
}

// clashes returns the controls whose stored value changed since the owner began on them, once.
export function clashes(form) {
  const { seen } = draftOf(form);
  const watched = [...("patch" in form.dataset ? typedIn(form) : []), ...pinsOf(form)];
  const changed = watched.filter((control) => (seen[keyOf(control)] ?? written(control)) !== written(control));
  changed.forEach((control) => (seen[keyOf(control)] = written(control)));
  return changed;
}

export async function whileSending(form, send) {
  const name = nameOf(form);
  sending.add(name);
  try {
    await send();
  } finally {
    sending.delete(name);
    shifting(showStranded);
  }
}

function fill(form, draft) {
  drafts.set(form, draft ?? { values: {}, seen: {} });
  for (const control of fieldsOf(form)) hold(control, draft?.values[keyOf(control)] ?? written(control));
  form.dispatchEvent(new Event("filled", { bubbles: true }));
}

function discard(form) {
  fill(form, null);
  forget(form);
}

function restore(form) {
  const draft = stored(nameOf(form));
  if (drafts.has(form) || !draft || sending.has(nameOf(form))) return;
  fill(form, draft);
  typedIn(form).forEach((control) => control.closest("details")?.setAttribute("open", ""));
  remember(form);
  if (fieldsOf(form).length > 1) say("What you had typed here is back, and is not saved yet.", { Discard: () => discard(form) });
}

// showStranded shows text that was typed on this page, into a form that is no longer on it.
function showStranded() {
  const tray = document.getElementById("stranded");
  const present = forms().map(nameOf);
  const names = Object.keys(localStorage).sort().filter((name) =>
    name.startsWith(PREFIX) && !present.includes(name) && !sending.has(name) && stored(name).page === here() && stored(name).text);
  if (tray.dataset.names === names.join()) return;
  tray.dataset.names = names.join();
  tray.replaceChildren(...names.map((name) => element("div", { className: "row" },
    element("label", {}, "Not sent, because its box has gone:", element("textarea", { readOnly: true, value: stored(name).text })),
    button("Discard", () => (localStorage.removeItem(name), shifting(showStranded))))));
}

export function keepDrafts() {
  const restoreAll = () => (forms().forEach(restore), showStranded());
  document.addEventListener("input", ({ target: { form } }) => form?.dataset.api && remember(form));
  // A link that looks like a form's button is its Cancel.
  document.addEventListener("click", ({ target }) => target.matches("form[data-api] a.button") && discard(target.closest("form")));
  addEventListener("storage", ({ key }) => shifting(() => {
    forms().filter((form) => nameOf(form) === key).forEach((form) => fill(form, stored(key)));
    showStranded();
  }));
  on("redrawn", restoreAll);
  restoreAll();
}
