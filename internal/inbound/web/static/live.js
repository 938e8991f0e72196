// The connection to the node. An event only says what to read again, and all
// is read again whenever the stream opens, so a break leaves no gap.
import { morph, parse } from "./morph.js";

const RETRY_MS = 1500;
const HIDDEN_POLL_MS = 20000;
const REGION_PAUSE_MS = 400;

const node = new EventTarget();
export const on = (type, listener) => node.addEventListener(type, (event) => listener(event.detail));
const announce = (type, detail) => node.dispatchEvent(new CustomEvent(type, { detail }));
export const refreshAll = () => announce("refresh");

function showConnection(state) {
  document.body.dataset.connection = state;
  document.getElementById("connection").textContent = {
    lost: "The connection to Pippa dropped. Reconnecting…",
    "signed-out": "You are signed out. Run “pippa open” to sign in again.",
  }[state] ?? "";
}

// read returns a piece of a page, or null if the node did not give it.
export async function read(url, options) {
  try {
    const response = await fetch(url, options);
    if (response.status === 401) showConnection("signed-out");
    return response.ok ? parse(await response.text()) : null;
  } catch {
    return null;
  }
}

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

// A region names the tables that it shows in data-live, and its address in data-src.
// One that has data-moving changes without a commit, and is read again and again.
function keepLive(region) {
  const tables = region.dataset.live.split(" ");
  const refresh = coalesce(async () => {
    const fresh = await read(region.dataset.src);
    if (!fresh) return false;
    const focused = region.contains(document.activeElement);
    morph(region, fresh.getElementById(region.id));
    if (focused && !region.contains(document.activeElement)) region.focus({ preventScroll: true });
    showCount();
    announce("redrawn");
    if ("moving" in region.dataset && !document.hidden) refresh();
    return true;
  }, REGION_PAUSE_MS);
  on("refresh", refresh);
  on("changed", (changed) => changed.tables.some((table) => tables.includes(table)) && refresh());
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

function connect() {
  hangUp();
  if (document.hidden) return poll();
  stream = new EventSource("/v1/events");
  stream.onopen = () => {
    showConnection("open");
    announce("connected");
    refreshAll();
  };
  stream.onerror = () => {
    hangUp();
    if (document.body.dataset.connection !== "signed-out") showConnection("lost");
    // A stream cannot tell why it was refused; an ordinary request can.
    announce("poll");
    timer = setTimeout(connect, RETRY_MS);
  };
  for (const type of ["row", "text", "turn", "changed"]) {
    stream.addEventListener(type, (event) => announce(type, JSON.parse(event.data)));
  }
}

export function goLive() {
  document.querySelectorAll("[data-live]").forEach(keepLive);
  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
