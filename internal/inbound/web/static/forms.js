// Sends forms to the API. A form says where in data-api ("POST /v1/jobs"), and
// each control's name is its path in the JSON body ("evidence.checked.0.ref").
// Boxes that share a name such as "authority[]" make a list.
import { upload } from "./attach.js";
import { coalesce, on, read, refreshAll } from "./live.js";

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

// A merge patch clears a field with null; any other body leaves it out.
function bodyOf(form, submitter) {
  const body = {};
  for (const control of form.elements) {
    if (!control.name || ["radio", "file"].includes(control.type) || (control.type === "submit" && control !== submitter)) continue;
    if (control.name.endsWith("[]")) {
      (body[control.name.slice(0, -2)] ??= []).push(...(control.checked ? [control.value] : []));
      continue;
    }
    const value = control.disabled ? null : valueOf(control);
    if (value !== null || "patch" in form.dataset) put(body, control.name, value);
  }
  // The same text sent again after a lost answer carries the same id, so it runs once.
  if ("once" in form.dataset) body.id = form.dataset.once ||= crypto.getRandomValues(new Uint32Array(3)).join("-");
  return "list" in form.dataset ? [body] : body;
}

function clearErrors(form) {
  form.querySelectorAll("[data-refusal]").forEach((error) => error.remove());
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

let errors = 0;

function showError(form, message, control) {
  const error = Object.assign(document.createElement("p"), {
    id: `error-${++errors}`, className: "error", role: "alert", textContent: message,
  });
  error.dataset.refusal = "";
  (control?.closest(".field") ?? form).append(error);
  control?.closest("details")?.setAttribute("open", "");
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-errormessage", error.id);
  control?.focus();
  error.scrollIntoView({ block: "nearest" });
}

function showProblem(form, problem) {
  const details = problem.errors?.length ? problem.errors : [{ message: problem.detail }];
  for (const { location = "", message } of details) {
    // A refusal with no location may still start by naming its field.
    const named = location.replace(/^body\.?/, "") || /(?:^|: )([a-z_.]+)(?=:| is | must )/.exec(message)?.[1];
    const control = named && form.elements.namedItem(named);
    if (control?.matches?.(".field :enabled")) showError(form, message.replace(`${named}: `, ""), control);
    else showError(form, message);
  }
}

async function send(form, submitter) {
  const [method, url] = (submitter?.dataset.api ?? form.dataset.api).split(" ");
  const body = bodyOf(form, submitter);
  if (form.elements.attachments?.files.length) {
    const { paths, problem } = await upload(form.elements.attachments);
    if (problem) return showProblem(form, problem);
    body.attachments = paths;
  }
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json" },
    body: method === "DELETE" ? undefined : JSON.stringify(body),
  });
  const answer = await response.json().catch(() => ({ detail: `Pippa answered ${response.status}.` }));
  if (!response.ok) return showProblem(form, answer);
  if (form.dataset.then) return location.assign(form.dataset.then.replace("{id}", encodeURIComponent(answer.id)));
  form.reset();
  showChosen(form);
  form.closest("details")?.removeAttribute("open");
  delete form.dataset.touched;
  if (form.dataset.once) form.dataset.once = "";
  form.dispatchEvent(new Event("sent", { bubbles: true }));
  refreshAll();
}

async function submit(event) {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  clearErrors(form);
  form.ariaBusy = "true";
  form.dataset.touched = "";
  try {
    await send(form, event.submitter);
  } catch {
    showError(form, "Pippa did not answer. What you typed is still here; try again.");
  } finally {
    form.ariaBusy = null;
  }
}

// A button's refusal has been read after a while, and must not freeze the button.
function release(event) {
  const form = event.target.form;
  if (!form?.dataset.api || form.ariaBusy || form.querySelector("textarea, select, input:not([type=hidden])")) return;
  delete form.dataset.touched;
}

// data-when="action=prompt" shows a part only while that choice is made.
function showChosen(form) {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = !values.split(",").includes(form.elements[name].value);
    part.querySelectorAll("input, textarea, select").forEach((control) => (control.disabled = part.hidden));
  }
}

function typed(event) {
  const form = event.target.form;
  if (!form) return;
  form.dataset.touched = "";
  if (form.dataset.once) form.dataset.once = "";
  showChosen(form);
}

function previewFires(output) {
  const { schedule, timezone } = output.form.elements;
  const preview = coalesce(async () => {
    const fresh = await read("/parts/fires?" + new URLSearchParams({ schedule: schedule.value, timezone: timezone.value }));
    if (fresh) output.replaceChildren(fresh);
  }, 150);
  schedule.addEventListener("input", preview);
  timezone.addEventListener("input", preview);
  preview();
}

export function wireForms() {
  document.addEventListener("submit", submit);
  document.addEventListener("input", typed);
  document.addEventListener("focusout", release);
  const showAllChosen = () => document.querySelectorAll("form").forEach(showChosen);
  on("redrawn", showAllChosen);
  showAllChosen();
  document.querySelectorAll("output[data-fires]").forEach(previewFires);
}
