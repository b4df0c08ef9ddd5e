// What every page of a sale makes of its snapshot.

import { serverNow } from "./clock.js";
import { say, write } from "./words.js";

/** The clock opens and ends a sale, so the page need not be told. `lag` puts the opening off, in milliseconds. */
export function stateOf(sale, lag = 0) {
  const now = serverNow();
  if (Number.isNaN(now) || sale.state === "ended") return sale.state;
  if (now >= Date.parse(sale.ends_at)) return "ended";
  if (sale.state === "paused") return "paused";
  return now < Date.parse(sale.starts_at) + lag ? "upcoming" : "open";
}

export const unsold = ({ offers }) => offers.reduce((sum, { available, held }) => sum + available + held, 0);

export const isSoldOut = (sale) => stateOf(sale) !== "upcoming" && !unsold(sale);

export const offersBySku = ({ offers, hides_counts: hidesCounts }) => new Map(offers.map((offer) => [offer.sku, { ...offer, hidesCounts }]));

export function drawCountdown(sale, state) {
  const countdown = document.querySelector(".countdown");
  countdown.dataset.until = { upcoming: sale.starts_at, open: unsold(sale) ? sale.ends_at : "" }[state] ?? "";
  write(countdown.firstElementChild, say(state === "upcoming" ? "opens_in" : "ends_in"));
}
