// Asking the waiting room about this shopper, and showing their turn.

import { serverNow } from "./clock.js";
import { localTime } from "./times.js";
import { say, write } from "./words.js";

// A unit is kept only for a shopper who is heard from: see SILENT_SECONDS in admit.lua.
export const STILL_HERE_MS = 15_000;

// In a hidden tab, Chrome runs a timer that another timer has set only once a minute. A message breaks that chain.
export function pause(ms) {
  const { port1, port2 } = new MessageChannel();
  setTimeout(() => port2.postMessage(null), ms);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export function repeat(step, ms) {
  pause(ms).then(() => (repeat(step, ms), step()));
}

/** The reply's JSON, or `{refused}` with its status. It tries until the shop answers, and calls `onRetry` meanwhile. */
export async function request(path, options = {}, onRetry = () => {}) {
  for (;;) {
    const response = await fetch(path, { ...options, signal: AbortSignal.timeout(15_000) }).catch(() => null);
    if (response?.status >= 400 && response.status < 429) return { refused: response.status };
    const reply = response?.ok && (await response.json().catch(() => null));
    if (reply) return reply;
    onRetry();
    await pause(1000 * (Number(response?.headers.get("Retry-After") ?? 2) + Math.random()));
  }
}

export async function askForPlace(slug, method = "GET", onRetry = undefined) {
  return withDeadline(await request(`/sales/${slug}/queue/ticket/`, { method }, onRetry));
}

export const withDeadline = (place) => ({ ...place, heardAt: Date.now(), endsAt: Date.now() + 1000 * place.turn_left });

/** Whether it is time to show that the shopper is still here, or to learn that the turn is over. */
export const isDue = ({ heardAt, endsAt }) => Date.now() >= Math.min(heardAt + STILL_HERE_MS, Math.max(endsAt, heardAt + 1000));

export function drawTurn(place, isRunning) {
  const notice = document.getElementById("turn");
  const ends = Math.round((place.endsAt + (serverNow() - Date.now() || 0)) / 1000) * 1000;
  notice.hidden = !place.turn_left || (isRunning && Date.now() >= place.endsAt);
  write(notice.firstElementChild, notice.hidden ? "" : isRunning ? say("turn", { time: localTime(ends) }) : say("turn_stands_still"));
  notice.lastElementChild.dataset.until = isRunning && !notice.hidden ? new Date(ends).toISOString() : "";
}
