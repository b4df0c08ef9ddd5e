// Ask for this page again when the server says to, and swap in the part that changes.
import { followSale } from "./live.js";
import { showLocalTimes } from "./times.js";
import { stockText, write } from "./words.js";

const room = document.getElementById("room");
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// Returns the seconds until the next ask, or 0 if the wait is over.
async function refresh() {
  const response = await fetch(location.href, { redirect: "manual", signal: AbortSignal.timeout(20_000) });
  if (response.status >= 500 || response.status === 429) throw new Error(`The shop answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("room");
  const seconds = Number(fresh?.dataset.retryAfter ?? 0);
  if (seconds) {
    showLocalTimes(fresh);
    for (const part of [".news", ".lines"]) {
      const [old, news] = [room.querySelector(part), fresh.querySelector(part)];
      // Only if it differs: a screen reader reads out each change of the news.
      if (old.textContent !== news.textContent) old.replaceChildren(...news.childNodes);
    }
    document.title = page.title;
  }
  return seconds;
}

// The back of a long queue asks about once a minute. Stock, and the end of it, reach everyone at once by socket.
followSale(room.dataset.slug, 0, ({ state, offers }) => {
  const levels = new Map(offers.map((offer) => [offer.sku, offer]));
  for (const cell of room.querySelectorAll("[data-sku]")) write(cell, stockText(levels.get(cell.dataset.sku)));
  const isSoldOut = state !== "upcoming" && offers.every(({ available, held }) => !available && !held);
  room.classList.toggle("is-sold-out", isSoldOut);
});

let seconds = Number(room.dataset.retryAfter);
while (seconds) {
  await pause(seconds);
  // After a failure, at random, so that the crowd does not come back all at once.
  seconds = await refresh().catch(() => 5 + Math.random() * 20);
}
location.reload(); // The server knows what comes next: the buy form, "sold out", or joining again.
