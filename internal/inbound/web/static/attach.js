// Files that go with a message: chosen, pasted or dropped. They wait in the
// form's file control, and forms.js sends them before the message.
import { on } from "./live.js";

export function wireAttachments(form, area) {
  const picker = form.elements.attachments;
  const list = form.querySelector(".chosen");
  let files = [];

  function hold(next) {
    files = next;
    const held = new DataTransfer();
    files.forEach((file) => held.items.add(file));
    picker.files = held.files;
    form.elements.text.required = files.length === 0;
    list.replaceChildren(...files.map(removeButton));
  }

  function removeButton(file) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${file.name} ×`, ariaLabel: `Remove ${file.name}` });
    button.addEventListener("click", () => hold(files.filter((other) => other !== file)));
    return button;
  }

  function take(event, { files: given }) {
    if (given.length === 0) return;
    event.preventDefault();
    hold([...files, ...given]);
  }

  form.querySelector(".attach").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => hold([...files, ...picker.files]));
  // Spreadsheets put a picture of the cells beside their text, which is what was meant.
  form.addEventListener("paste", (event) => event.clipboardData.types.includes("text/plain") || take(event, event.clipboardData));
  area.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  area.addEventListener("drop", (event) => take(event, event.dataTransfer));
  on("sent", (sent) => sent.form === form && hold(files.filter((file) => !sent.files.includes(file))));
}

// upload gives the files' paths in the workspace, or the problem with one of them.
export async function upload({ files, dataset }) {
  if (files.length > dataset.most) return { problem: { detail: `A message may have ${dataset.most} attachments.` } };
  const large = [...files].find((file) => file.size > dataset.bytes);
  if (large) return { problem: { detail: `${large.name} is over the limit of ${dataset.bytes >> 20} MiB for an attachment.` } };
  const empty = [...files].find((file) => file.size === 0);
  if (empty) return { problem: { detail: `${empty.name} is empty, so nothing was sent.` } };
  const paths = [];
  for (const file of files) {
    const response = await fetch("/v1/attachments?" + new URLSearchParams({ name: file.name }), { method: "POST", body: file });
    const answer = await response.json();
    if (!response.ok) return { problem: { detail: `${file.name}: ${answer.detail}` } };
    paths.push(answer.path);
  }
  return { paths };
}
