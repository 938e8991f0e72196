import { wireChat } from "./chat.js";
import { wireForms } from "./forms.js";
import { goLive } from "./live.js";

wireForms();
document.querySelectorAll("[data-conversation]").forEach(wireChat);
goLive();
