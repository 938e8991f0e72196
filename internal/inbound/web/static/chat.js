// A conversation on the page. Rows are always read from the node by their
// number, so however often that is done, none is missed or shown twice.
import { wireAttachments } from "./attach.js";
import { coalesce, on, read, redraw } from "./live.js";
import { morph, morphChildren } from "./morph.js";
import { keepPlace } from "./place.js";

const NEAR_END_PX = 80;
const MAX_STANDINGS = 400;
// The Coop chief ends with decisions that are not written for the owner. Their mark may be half there.
const DECISIONS = /(```\w*\n)?(\[COOP_DECISIONS\][^]*|\[[A-Z_]*$)/;

export function wireChat(chat) {
  const id = chat.dataset.conversation;
  const [scroller, entries, older, draft, status] = ["scroller", "entries", "older", "draft", "turns"].map((name) => chat.querySelector("." + name));
  const address = (query) => `/parts/c/${id}?${new URLSearchParams(query)}`;
  const toEnd = () => (scroller.scrollTop = scroller.scrollHeight);
  let streamed = "";

  const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
  const following = (change) => redraw(() => {
    const followed = atEnd();
    change();
    if (followed) toEnd();
  });

  function startAt(first) {
    entries.dataset.first = first;
    older.hidden = Number(first) <= 1;
  }

  // The draft holds the formatted start of the text that is called settled, and then one element for the rest.
  let settled = "";
  const paint = coalesce(async () => {
    const text = id.startsWith("coop:") ? streamed.replace(DECISIONS, "") : streamed;
    const from = text.startsWith(settled) ? settled.length : 0;
    if (!text) return;
    const page = await read("/parts/markdown", { method: "POST", body: text.slice(from) });
    if (!page || !streamed.startsWith(text) || from > settled.length) return Boolean(page);
    const [done, growing] = page.children;
    settled = text.slice(0, from + Number(done.dataset.length));
    following(() => {
      if (from === 0) draft.replaceChildren();
      draft.lastChild?.remove();
      draft.append(...done.children, growing);
    });
  }, 80);

  const restand = coalesce(async () => {
    const rows = [...entries.querySelectorAll(".standing")].map(({ dataset }) => dataset.row).slice(-MAX_STANDINGS);
    if (rows.length === 0) return true;
    const page = await read(`/parts/c/${id}/standings?rows=${rows.join(".")}`);
    if (!page) return false;
    following(() => [...page.children].forEach((fresh) => entries.querySelector("#" + fresh.id) && morph(entries.querySelector("#" + fresh.id), fresh)));
  }, 400);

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
      if (streamed) return;
      draft.replaceChildren();
      settled = "";
    });
    // What a new row stands at may have changed while it was on its way.
    if (entries.lastElementChild?.querySelector(".standing")) restand();
    return true;
  }, 50);

  async function readOlder() {
    const before = entries.dataset.first;
    if (older.hidden) return true;
    const fresh = (await read(address({ before })))?.querySelector(".entries");
    if (!fresh || before !== entries.dataset.first) return Boolean(fresh);
    const below = scroller.scrollHeight - scroller.scrollTop;
    entries.prepend(...fresh.children);
    startAt(fresh.dataset.first);
    scroller.scrollTop = scroller.scrollHeight - below;
    return true;
  }
  const loadOlder = coalesce(readOlder);

  async function returnTo({ seq, offset }) {
    while (Number(entries.dataset.first) > seq && !older.hidden && (await readOlder()));
    const row = entries.querySelector(`[data-seq="${seq}"]`);
    if (row) scroller.scrollTop = row.offsetTop + offset;
  }

  const place = keepPlace(id, () => {
    const row = !atEnd() && [...entries.children].findLast((entry, i) => i === 0 || entry.offsetTop <= scroller.scrollTop);
    return row ? { seq: Number(row.dataset.seq), offset: scroller.scrollTop - row.offsetTop } : null;
  });

  const target = chat.querySelector(".target");
  if (target) target.scrollIntoView({ block: "center" });
  else toEnd();
  if (place) returnTo(place);
  // A keyboard or a notice that takes room must not hide the newest row.
  let height = scroller.clientHeight;
  new ResizeObserver(() => {
    scroller.scrollTop += Math.max(height - scroller.clientHeight, 0);
    height = scroller.clientHeight;
  }).observe(scroller);
  older.addEventListener("click", loadOlder);
  scroller.addEventListener("scroll", () => scroller.scrollTop < NEAR_END_PX && loadOlder(), { passive: true });
  on("refresh", restand);
  on("changed", ({ tables }) => tables.some((table) => entries.querySelector(`[data-table="${table}"]`)) && restand());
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
  on("sent", ({ form: pressed, answer }) => {
    if (!pressed.matches(".waiting") || answer.origin !== "owner" || answer.conversation !== chat.dataset.conversation) return;
    box.value = [answer.text, box.value].filter(Boolean).join("\n");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
  });
  // On a touch keyboard, Enter is the only way to start a new line.
  const enterSends = !matchMedia("(pointer: coarse)").matches;
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !enterSends) return;
    event.preventDefault();
    form.requestSubmit();
  });
  chat.addEventListener("keydown", (event) => event.key === "Escape" && chat.querySelector("form.stop")?.requestSubmit());
}
