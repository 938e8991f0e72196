// Turns a form into requests. A form says where in data-api ("POST /v1/jobs"), and
// each control's name is its path in the JSON body ("evidence.checked.0.ref").
// Boxes that share a name such as "authority[]" make a list.
import { fieldsOf, touched } from "./controls.js";

const ANSWER_MS = 45000;

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  const text = control.value.trim();
  if (control.dataset.as === "text") return control.value;
  if (text === "") return control.dataset.as === "list" ? [] : null;
  if (["list", "names"].includes(control.dataset.as)) return text.split(/[\s,]+/).filter(Boolean);
  return control.dataset.as === "json" ? JSON.parse(text) : text;
}

function put(body, name, value) {
  const path = name.split(".");
  const holder = path.slice(0, -1).reduce((at, part, i) => (at[part] ??= /^\d+$/.test(path[i + 1]) ? [] : {}), body);
  holder[path.at(-1)] = value;
}

// A patch has what the owner changed, and what another choice of theirs showed or hid.
function edited(control) {
  const fields = fieldsOf(control.form);
  const choice = control.closest("[data-when]")?.dataset.when.split("=")[0];
  const toggled = fields.some((other) => other.name === choice && touched(other)) && control.disabled === shownAtFirst(control, choice);
  return !fields.includes(control) || toggled || fields.some((other) => other.name === control.name && touched(other));
}

function shownAtFirst(control, choice) {
  const original = control.form.cloneNode(true);
  original.reset();
  return control.closest("[data-when]").dataset.when.split("=")[1].split(",").includes(original.elements[choice].value);
}

// A merge patch clears a field with null; any other body leaves it out.
export function bodyOf(form, submitter) {
  const patch = "patch" in form.dataset;
  const body = {};
  for (const control of form.elements) {
    if (!control.name || control.name === "each" || ["radio", "file"].includes(control.type)) continue;
    if ((control.type === "submit" && control !== submitter) || (patch && !edited(control))) continue;
    if (control.name.endsWith("[]")) {
      (body[control.name.slice(0, -2)] ??= []).push(...(control.checked ? [control.value] : []));
      continue;
    }
    const value = control.disabled ? null : valueOf(control);
    if (value !== null || patch) put(body, control.name, value);
  }
  return body;
}

// chosen lists the ids that a form acts on, if it has controls named "each".
export function chosen(form) {
  const controls = [...form.elements].filter((control) => control.name === "each");
  if (controls.length === 0) return undefined;
  return controls.filter((control) => control.checked || control.type === "hidden").flatMap((control) => control.value.split(" "));
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// call sends one request. The node does once what it is sent again under the same key.
export async function call(api, body, key) {
  const [method, url] = api.split(" ");
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", "Idempotency-Key": key },
    body: method === "DELETE" ? undefined : JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  const text = await response.text();
  const answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : { detail: `Pippa answered ${response.status}. Try again.` };
  if (response.status === 401) answer.detail = "You are signed out. Run “pippa open” to sign in again; what you typed is kept.";
  return { ok: response.ok, refused: !response.ok && response.status < 500, answer };
}
