// Sends forms to the API, and shows what came of it.
import { upload } from "./attach.js";
import { say } from "./bar.js";
import { element, fieldsOf, held, isText, untouch, written } from "./controls.js";
import { clashes, draftOf, forget, remember, whileSending } from "./drafts.js";
import { announce, coalesce, on, read, redraw, refreshAll } from "./live.js";
import { morph } from "./morph.js";
import { shifting, stale, unsettle } from "./press.js";
import { bodyOf, call, chosen, newKey } from "./request.js";

function clearErrors(form) {
  form.querySelectorAll("[data-refusal]").forEach((error) => error.remove());
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

let errors = 0;

function showError(form, message, control) {
  if (!form.isConnected || !fieldsOf(form).some(isText)) return say(message);
  const error = element("p", { id: `error-${++errors}`, className: "error", role: "alert" }, message);
  error.dataset.refusal = "";
  shifting(() => {
    (control?.closest(".field") ?? form).append(error);
    control?.closest("details")?.setAttribute("open", "");
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-errormessage", error.id);
    control?.focus();
    error.scrollIntoView({ block: "nearest" });
  });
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

// clashed shows what changed elsewhere while the owner was writing. The next press goes through.
async function clashed(form) {
  if ("patch" in form.dataset) {
    const page = await read(location.href);
    if (!page) throw new Error("the page could not be read");
    const fresh = [...page.querySelectorAll("form")].find((other) => other.dataset.api === form.dataset.api && "patch" in other.dataset);
    if (fresh) redraw(() => morph(form, fresh));
  }
  const changed = clashes(form);
  for (const control of changed.filter((other) => other.type !== "hidden")) {
    const now = [...(control.options ?? [])].find((option) => option.value === written(control))?.text ?? written(control);
    showError(form, `This was changed elsewhere, to “${now}”. Save again to replace that with yours.`, control);
  }
  if (changed.some((control) => control.type === "hidden")) showError(form, "This changed while you were writing, so nothing was sent. Look at it again, then press once more.");
  return changed.length > 0;
}

const refusals = ({ refused }) => (refused ? `${refused.length} could not be changed: ${refused[0].detail}` : "");

async function undo(api, ids) {
  try {
    const { ok, answer } = await call(api, { ids }, newKey());
    say(ok ? `Undone. ${refusals(answer)}`.trim() : answer.detail);
    refreshAll();
  } catch {
    say("Pippa did not answer.", { Undo: () => undo(api, ids) });
  }
}

// clear takes what was sent out of the form, and leaves what was typed since.
function clear(form, sent) {
  for (const [control, value] of sent) {
    if (held(control) === value) untouch(control);
    else if (isText(control) && !written(control) && control.value.startsWith(value)) control.value = control.value.slice(value.length).trimStart();
  }
  [...form.elements].filter((control) => "all" in control.dataset).forEach(untouch);
  draftOf(form).seen = {};
  remember(form);
}

async function send(form, submitter) {
  const { api, done, undo: back, then } = { ...form.dataset, ...submitter?.dataset };
  const ids = chosen(form);
  if (ids?.length === 0) return say("Tick at least one first.");
  if (await clashed(form)) return;
  const sent = fieldsOf(form).map((control) => [control, held(control)]);
  const body = { ...bodyOf(form, submitter), ids };
  const files = [...(form.elements.attachments?.files ?? [])];

  // The same request after a lost answer carries the same key, even after a reload.
  const draft = draftOf(form);
  const request = JSON.stringify([api, body, files.map(({ name }) => name)]);
  if (draft.pending?.request !== request) draft.pending = { request, key: newKey() };
  const { key } = draft.pending;
  remember(form);
  if ("once" in form.dataset) body.id = key;
  if (files.length) {
    const { paths, problem } = await upload(form.elements.attachments);
    if (problem) return showProblem(form, problem);
    body.attachments = paths;
  }
  const { ok, refused, answer } = await call(api, "list" in form.dataset ? [body] : body, key);
  if (ok || refused) delete draft.pending;
  if (ok && form.closest("[data-live]")) stale.add(form);
  refreshAll();
  if (!ok) return showProblem(form, answer);
  if (then) {
    // The page that is being left must take no second press.
    form.inert = true;
    forget(form);
    return location.assign(then.replace("{id}", encodeURIComponent(answer.id)));
  }
  redraw(() => {
    clear(form, sent);
    const fold = form.closest("details");
    if (fold && !draft.text) {
      if (fold.contains(document.activeElement)) fold.querySelector("summary").focus();
      fold.open = false;
    }
    announce("sent", { form, answer, files });
  });
  if (done) say(`${done.replace("{n}", answer.changed?.length)} ${refusals(answer)}`.trim(), back && { Undo: () => undo(back, answer.changed) });
  return true;
}

// again holds the forms that were submitted while they were still sending.
const again = new WeakSet();

async function submit(event) {
  const { target: form, submitter } = event;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy || form.inert) return again.add(form);
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return;
  clearErrors(form);
  form.ariaBusy = "true";
  let sent = false;
  try {
    await whileSending(form, async () => (sent = await send(form, submitter)));
  } catch {
    showError(form, `Pippa did not answer. ${draftOf(form).text ? "What you typed is still here. " : ""}Try again; it will not be done twice.`);
  }
  form.ariaBusy = null;
  form.querySelectorAll("button").forEach(unsettle);
  if (again.delete(form) && sent === true && draftOf(form).text && form.matches(".composer")) form.requestSubmit();
}

// data-when="action=prompt" shows a part only while that choice is made.
function showChosen(form) {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = !values.split(",").includes(form.elements[name].value);
    part.querySelectorAll("input, textarea, select").forEach((control) => (control.disabled = part.hidden));
  }
}

function typed({ target }) {
  const form = target.form;
  if (!form) return;
  const boxes = [...form.elements].filter((control) => control.name === "each" && control.type === "checkbox");
  if ("all" in target.dataset) boxes.forEach((box) => (box.checked = target.checked));
  showChosen(form);
}

function closeMenu(menu) {
  menu?.querySelector("summary").focus();
  menu?.removeAttribute("open");
}

function previewFires(output) {
  const { schedule, timezone } = output.form.elements;
  const preview = coalesce(async () => {
    const fresh = await read("/parts/fires?" + new URLSearchParams({ schedule: schedule.value, timezone: timezone.value }));
    if (fresh) shifting(() => output.replaceChildren(fresh));
  }, 150);
  schedule.addEventListener("input", preview);
  timezone.addEventListener("input", preview);
  output.form.addEventListener("filled", preview);
  preview();
}

export function wireForms() {
  document.addEventListener("submit", submit);
  document.addEventListener("input", typed);
  document.addEventListener("keydown", ({ key, target }) => key === "Escape" && closeMenu(target.closest(".menu[open]")));
  document.addEventListener("filled", ({ target }) => showChosen(target));
  // Back can bring a page out of memory as it was left.
  addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("form[inert]") && location.reload());
  const showAllChosen = () => document.querySelectorAll("form").forEach(showChosen);
  on("redrawn", showAllChosen);
  showAllChosen();
  document.querySelectorAll("output[data-fires]").forEach(previewFires);
}
