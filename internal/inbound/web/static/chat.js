// A conversation on the page. Rows are always read from the node by their
// number, so however often that is done, none is missed or shown twice.
import { wireAttachments } from "./attach.js";
import { coalesce, on, read } from "./live.js";
import { morph, morphChildren } from "./morph.js";

const NEAR_END_PX = 80;
const MAX_MARKDOWN_CHARS = 8000;

export function wireChat(chat) {
  const id = chat.dataset.conversation;
  const [scroller, entries, older, draft, status] = ["scroller", "entries", "older", "draft", "turns"].map((name) => chat.querySelector("." + name));
  const address = (query) => `/parts/c/${id}?${new URLSearchParams(query)}`;
  const toEnd = () => (scroller.scrollTop = scroller.scrollHeight);
  let streamed = "";

  function following(change) {
    const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    change();
    if (atEnd) toEnd();
  }

  function startAt(first) {
    entries.dataset.first = first;
    older.hidden = Number(first) <= 1;
  }

  const paint = coalesce(async () => {
    const text = streamed;
    const rendered = text && text.length <= MAX_MARKDOWN_CHARS && (await read("/parts/markdown", { method: "POST", body: text }));
    if (streamed.startsWith(text)) following(() => draft.replaceChildren(rendered || text));
  }, 80);

  // data-from is the first row that may still change: that of the running turn.
  const sync = coalesce(async () => {
    const from = Number(entries.dataset.from);
    const page = await read(address({ from }));
    if (!page) return false;
    const fresh = page.querySelector(".entries");
    const tooFarBehind = Number(fresh.dataset.first) > from;
    following(() => {
      const stale = [...entries.children].filter((entry) => tooFarBehind || Number(entry.dataset.seq) >= from);
      morphChildren(entries, stale, [...fresh.children]);
      if (tooFarBehind) startAt(fresh.dataset.first);
      entries.dataset.from = fresh.dataset.from;
      morph(status, page.querySelector(".turns"));
      if (!streamed) draft.replaceChildren();
    });
    return true;
  }, 50);

  const loadOlder = coalesce(async () => {
    const before = entries.dataset.first;
    if (older.hidden) return true;
    const fresh = (await read(address({ before })))?.querySelector(".entries");
    if (!fresh || before !== entries.dataset.first) return Boolean(fresh);
    const below = scroller.scrollHeight - scroller.scrollTop;
    entries.prepend(...fresh.children);
    startAt(fresh.dataset.first);
    scroller.scrollTop = scroller.scrollHeight - below;
    return true;
  });

  const target = chat.querySelector(".target");
  if (target) target.scrollIntoView({ block: "center" });
  else toEnd();
  older.addEventListener("click", loadOlder);
  scroller.addEventListener("scroll", () => scroller.scrollTop < NEAR_END_PX && loadOlder(), { passive: true });
  if ("past" in chat.dataset) return;

  const onMine = (type, listener) => on(type, (event) => event.conversation === id && listener(event));
  on("refresh", sync);
  on("connected", () => (streamed = ""));
  on("changed", ({ tables }) => tables.includes("approval") && sync());
  onMine("text", ({ text }) => {
    streamed += text;
    paint();
  });
  onMine("row", ({ kind }) => {
    if (kind === "assistant" || kind === "tool_call") streamed = "";
    sync();
  });
  onMine("turn", ({ id: turn, state }) => {
    if (state !== "waiting" && state !== "running" && turn === status.dataset.running) streamed = "";
    sync();
  });
  on("sent", ({ form }) => form.matches(".composer") && toEnd());
  wireComposer(chat.querySelector(".composer"), chat);
}

function wireComposer(form, chat) {
  if (!form) return;
  wireAttachments(form, chat);
  const box = form.elements.text;
  // On a touch keyboard, Enter is the only way to start a new line.
  const enterSends = !matchMedia("(pointer: coarse)").matches;
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !enterSends) return;
    event.preventDefault();
    form.requestSubmit();
  });
  chat.addEventListener("keydown", (event) => event.key === "Escape" && chat.querySelector("form.stop")?.requestSubmit());
}
