import { undoByKey } from "./bar.js";
import { wireChat } from "./chat.js";
import { keepDrafts } from "./drafts.js";
import { wireForms } from "./forms.js";
import { goLive } from "./live.js";
import { keepScroll } from "./place.js";
import { guardPresses } from "./press.js";

guardPresses();
wireForms();
document.addEventListener("keydown", undoByKey);
keepDrafts();
document.querySelectorAll("[data-conversation]").forEach(wireChat);
document.querySelectorAll("main, .dock").forEach(keepScroll);
goLive();
