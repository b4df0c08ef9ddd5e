// What the waiting room's page says. queue_news.py says the same, in the same order.

import { isSoldOut, stateOf, unsold } from "./state.js";
import { localTime } from "./times.js";
import { say } from "./words.js";

const grouped = new Intl.NumberFormat(document.documentElement.lang).format;

function outlook({ queue, starts_at }, position) {
  if (queue.status !== "admitting") return say(`waits_${queue.status}`, { time: localTime(starts_at) });
  const minutes = Math.ceil(position / queue.rate / 60);
  return say(minutes > 1 ? "minutes" : "soon", { count: grouped(minutes) });
}

/** `number` is the part of the headline to show large, and `title` goes before the sale's name in the tab. */
export function news(sale, place, isReachable) {
  const { queue } = sale, { state, position } = place;
  const how = say("draw", { time: localTime(sale.starts_at) });
  if (stateOf(sale) === "ended" || queue?.status === "ended") return { headline: say("has_ended"), details: [] };
  if (!isReachable) {
    const hasPlace = queue && ["waiting", "admitted", "remembered"].includes(state);
    return { headline: say("unreachable"), details: [say(hasPlace ? "outage" : "goes_on")] };
  }
  if (isSoldOut(sale) || queue?.status === "sold_out") {
    return { headline: say("sold_out"), details: [say("all_paid"), state === "waiting" && say("place_kept")] };
  }
  if (!queue || state === "admitted") {
    const saleState = stateOf(sale), time = localTime(sale.starts_at);
    const notNow = saleState !== "open" && say(`${queue ? "waits" : "not_now"}_${saleState}`, { time });
    return { headline: say("choose"), details: [notNow], title: queue && say("turn_title") };
  }
  if (state === "remembered") return { headline: say("finding_place"), details: [] };
  if (state === "turn_over") return { headline: say("turn_over"), details: [say("join_again")] };
  if (state === "outside") {
    return { headline: say("take_place"), details: [queue.draws && queue.status === "upcoming" ? how : say("in_order")] };
  }

  const crowd = grouped(Math.max(place.crowd, position));
  if (!position) {
    return { headline: say("in_draw"), details: queue.status === "upcoming" ? [how, say("draw_so_far", { crowd })] : [say("drawing")] };
  }
  const number = grouped(position);
  const details = [outlook(sale, position), !sale.hides_counts && position > unsold(sale) && say("not_enough")];
  return { headline: say("number", { number, crowd }), number, details, title: say("number_title", { number }) };
}
