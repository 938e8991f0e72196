// The connection to the node. An event only says what to read again, and all
// is read again whenever the stream opens, so a break leaves no gap.
import { element } from "./controls.js";
import { morph, parse } from "./morph.js";
import { shifting, stale } from "./press.js";

const RETRY_MS = 1500;
const HIDDEN_POLL_MS = 20000;
const REGION_PAUSE_MS = 400;
const HEARTBEAT_SECONDS = 10;
const SILENCE_MS = 25000;
const LONGEST_WAIT_MS = 3600000;

const node = new EventTarget();
export const on = (type, listener) => node.addEventListener(type, (event) => listener(event.detail));
export const announce = (type, detail) => node.dispatchEvent(new CustomEvent(type, { detail }));
export const refreshAll = () => announce("refresh");

function showConnection(state) {
  document.body.dataset.connection = state;
  shifting(() => (document.getElementById("connection").textContent = {
    lost: "The connection to Pippa dropped, so this page may be out of date. Reconnecting…",
    "signed-out": "You are signed out. Run “pippa open” to sign in again.",
  }[state] ?? ""));
}

async function load(url, options) {
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(SILENCE_MS) });
    if (response.status === 401) showConnection("signed-out");
    return { status: response.status, page: response.ok ? parse(await response.text()) : null };
  } catch {
    return { page: null };
  }
}

// read returns a piece of a page, or null if the node did not give it.
export const read = async (url, options) => (await load(url, options)).page;

// coalesce runs work one call at a time, and once more if it was asked for
// meanwhile. Work that returns false is tried again while the stream is open.
export function coalesce(work, pause = 0) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        const failed = (await work()) === false && document.body.dataset.connection === "open";
        wanted ||= failed;
        await new Promise((resume) => setTimeout(resume, failed ? RETRY_MS : pause));
      }
    } finally {
      running = false;
    }
  };
}

function showCount() {
  const count = Number(document.getElementById("needs-count").dataset.count);
  document.title = (count ? `(${count}) ` : "") + document.title.replace(/^\(\d+\) /, "");
}

// redraw changes the page under the reader, who keeps their focus, or else gets the next card or the nearest thing that holds it.
export function redraw(change) {
  shifting(() => {
    const holders = [];
    for (let at = document.activeElement; at && at !== document.body; at = at.parentElement) {
      holders.push(at);
      if (at.matches("li") && at.nextElementSibling) holders.push(at.nextElementSibling);
    }
    change();
    announce("redrawn");
    const nearest = holders.find((holder) => holder.isConnected && holder.checkVisibility());
    if (!nearest || nearest === document.activeElement) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  });
}

// A region names the tables that it shows in data-live. It is read again from data-src, or else from the page.
// One that has data-moving changes without a commit, and data-until is a time at which it will.
function keepLive(region) {
  let due;
  const refresh = coalesce(async () => {
    const outdated = [...region.querySelectorAll("form")].filter((form) => stale.has(form));
    const { status, page } = await load(region.dataset.src ?? location.href);
    if (!page && status !== 404) return false;
    const fresh = page?.getElementById(region.id);
    const gone = element("p", { className: "empty", role: "status" }, region.dataset.gone ?? "This is no longer here.");
    redraw(() => (fresh ? morph(region, fresh) : region.replaceChildren(gone)));
    outdated.forEach((form) => stale.delete(form));
    showCount();
    awaitDue();
    if (fresh && "moving" in region.dataset && !document.hidden) refresh();
    return true;
  }, REGION_PAUSE_MS);
  function awaitDue() {
    const waits = [...region.querySelectorAll("[data-until]")].map((part) => Date.parse(part.dataset.until) - Date.now());
    clearTimeout(due);
    // The browser's clock may be ahead of the node's.
    if (waits.length) due = setTimeout(refresh, Math.min(...waits.map((wait) => (wait > 0 ? wait + 1000 : HIDDEN_POLL_MS)), LONGEST_WAIT_MS));
  }
  on("refresh", refresh);
  on("changed", ({ tables }) => region.dataset.live?.split(" ").some((table) => tables.includes(table)) && refresh());
  if (region.id === "needs-count") on("poll", refresh);
}

let stream;
let timer;

function hangUp() {
  clearTimeout(timer);
  stream?.close();
}

// A browser allows a host six connections, so a hidden tab gives up its
// stream and only keeps the count in its title true.
function poll() {
  timer = setTimeout(() => {
    announce("poll");
    poll();
  }, HIDDEN_POLL_MS);
}

function lose() {
  hangUp();
  if (document.body.dataset.connection !== "signed-out") showConnection("lost");
  // A stream cannot tell why it was refused; an ordinary request can.
  announce("poll");
  timer = setTimeout(connect, RETRY_MS);
}

// A stream can die without an error, as when a phone changes network.
function expectHeartbeat() {
  clearTimeout(timer);
  timer = setTimeout(lose, SILENCE_MS);
}

function connect() {
  hangUp();
  if (document.hidden) return poll();
  expectHeartbeat();
  stream = new EventSource(`/v1/events?heartbeat=${HEARTBEAT_SECONDS}`);
  stream.onopen = () => {
    showConnection("open");
    announce("connected");
    refreshAll();
  };
  stream.onerror = lose;
  for (const type of ["row", "text", "turn", "changed", "heartbeat"]) {
    stream.addEventListener(type, (event) => {
      expectHeartbeat();
      announce(type, JSON.parse(event.data));
    });
  }
}

export function goLive() {
  document.querySelectorAll("[data-live]").forEach(keepLive);
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
