// On every page: what is personal, and so cannot be in a cached copy.

import { showLocalTimes } from "./times.js";

function countBasket() {
  const lines = document.cookie.match(/(?:^|; )basket=([^;]*)/)?.[1].match(/(?<=x)\d+/g) ?? [];
  const count = document.getElementById("basket-count");
  count.textContent = lines.reduce((sum, units) => sum + Number(units), 0);
  count.hidden = !lines.length;
}

countBasket();
addEventListener("pageshow", countBasket); // Back may bring a page out of memory.
showLocalTimes(document);
if (document.querySelector("[data-until]")) import("./timers.js");

const menu = document.querySelector(".menu");
if (menu) {
  addEventListener("click", ({ target }) => menu.contains(target) || (menu.open = false));
  addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
}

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
