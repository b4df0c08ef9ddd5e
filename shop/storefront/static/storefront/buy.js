// Keep the buy form true: its stock, the sale's state, and the shopper's turn.

import { followSale } from "./live.js";
import { isSoldOut, offersBySku, stateOf } from "./state.js";
import { askForPlace, drawTurn, isDue, pause, repeat, withDeadline } from "./turn.js";
import { say, stockText, write } from "./words.js";

const form = document.getElementById("buy");
const notice = document.getElementById("not-now");
const { slug, turnLeft } = form.dataset;

const title = document.title.replace(turnLeft ? `${say("turn_title")} · ` : "", "");

let place = turnLeft && withDeadline({ state: "admitted", turn_left: Number(turnLeft) });
let sale, askedUnder, isReachable = true, isAsking = false, isSent = false;

// What may have stopped the turn's time, or taken the turn back.
const circumstances = () => [isReachable, sale?.state, sale?.queue?.back].join();

async function confirmTurn() {
  isAsking = true;
  await pause(1000 * Math.random());
  askedUnder = circumstances();
  const answer = await askForPlace(slug);
  if (answer.state === "admitted") place = answer;
  else if (!isSent) return location.replace(`/sales/${slug}/queue/${location.search}`);
  isAsking = false;
  draw();
}

function draw() {
  const state = sale ? stateOf(sale) : form.dataset.state;
  const reason = !isReachable ? "unreachable" : state !== "open" && state;
  const hasTurn = Boolean(place?.turn_left) && state !== "ended"; // Staff may have taken the waiting room away.
  // "Try again later" would send away someone who must stay.
  write(notice, !reason ? "" : say(hasTurn && reason === "paused" ? "waits_paused" : `not_now_${reason}`));
  notice.hidden = !reason;
  if (place) {
    const isOfUse = hasTurn && !(sale && isSoldOut(sale));
    drawTurn(isOfUse ? place : {}, !reason);
    document.title = isOfUse ? `${say("turn_title")} · ${title}` : title;
    if (hasTurn && !isAsking && (isDue(place) || (sale && askedUnder !== circumstances()))) confirmTurn();
  }
  if (!sale) return;

  const offers = offersBySku(sale), cells = [...form.querySelectorAll("[data-sku]")];
  let lacksSome = false;
  for (const cell of cells) {
    const offer = offers.get(cell.dataset.sku), line = cell.closest("li");
    if (offer?.available || !offer?.held) delete cell.dataset.own;
    if (!("own" in cell.dataset)) write(cell, stockText(offer));
    const waitlist = line.querySelector(".waitlist");
    if (waitlist) waitlist.hidden = !offer || offer.available > 0;
    const isGone = !offer?.available;
    if (!isGone && "wasGone" in line.dataset) {
      line.classList.remove("marked");
      line.querySelector(".problem")?.remove();
    }
    if (isGone) line.classList.add("marked");
    line.toggleAttribute("data-was-gone", isGone);
    lacksSome ||= isGone && line.querySelector("input").valueAsNumber !== 0;
  }
  form.querySelector("#lacks-some")?.toggleAttribute("hidden", !lacksSome);
  form.querySelector("button.large").disabled = state !== "open" || lacksSome;
}

function show(latest) {
  const isFirst = !sale;
  sale = latest;
  if (isFirst && sale.state === form.dataset.state) askedUnder = circumstances();
  draw();
}

form.addEventListener("submit", () => (isSent = true));
followSale(slug, 0, show, (can) => draw((isReachable = can)));
repeat(draw, 500);
