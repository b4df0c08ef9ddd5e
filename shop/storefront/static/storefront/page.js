// On every page: what is personal, and so cannot be in a cached copy.

import { showLocalTimes } from "./times.js";

const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
const tokenAtLoad = cookie("csrftoken");

function countBasket() {
  const lines = cookie("basket")?.match(/(?<=x)\d+/g) ?? [];
  const count = document.getElementById("basket-count");
  count.textContent = lines.reduce((sum, units) => sum + Number(units), 0);
  count.hidden = !lines.length;
}

// A sale's page may say that everything is held, and this shopper be the one who holds it.
async function linkToHold() {
  document.getElementById("own-hold")?.remove();
  if (!/^[\da-f-]{36}$/.test(cookie("hold"))) return;
  const { say } = await import("./words.js");
  const href = `/orders/${cookie("hold")}/`;
  if (location.pathname.startsWith(href) || document.querySelector(`a[href="${href}"]`)) return;
  const notice = Object.assign(document.createElement("p"), { id: "own-hold", className: "notice warning" });
  notice.append(`${say("own_hold")} `, Object.assign(document.createElement("a"), { href, textContent: say("pay_for_it") }));
  document.getElementById("main").prepend(notice);
}

for (const show of [countBasket, linkToHold]) {
  show();
  addEventListener("pageshow", ({ persisted }) => persisted && show()); // Back may bring a page out of memory.
}
showLocalTimes(document);
if (document.querySelector("[data-until]")) import("./timers.js");

const menu = document.querySelector(".menu");
if (menu) {
  addEventListener("click", ({ target }) => menu.contains(target) || (menu.open = false));
  addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
}

// Signing in, in another tab, changes the token that this page's forms must send.
addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken") && cookie("csrftoken") !== tokenAtLoad) formData.set("csrfmiddlewaretoken", cookie("csrftoken"));
});

// For retry.js: a form that does no harm when it is sent twice.
let pressed;
addEventListener("submit", ({ target }) => (pressed = target));
addEventListener("formdata", ({ target, formData }) => {
  if (target !== pressed) return; // A script is only reading it.
  pressed = null;
  const fields = target.matches("[data-repeatable]") && [...formData];
  const before = JSON.parse(sessionStorage.sent ?? "{}");
  const maybeDone = before.url === location.href && Boolean(before.fields); // Such as the first of two taps.
  sessionStorage.sent = JSON.stringify({ url: location.href, fields, at: Date.now(), maybeDone });
});
