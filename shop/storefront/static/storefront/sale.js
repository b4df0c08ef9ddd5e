// Keep the sale's page true without a reload. It says the same as sale.html and _product.html.

import { serverNow } from "./clock.js";
import "./gallery.js";
import { followSale } from "./live.js";
import { localTime } from "./times.js";
import { say, stockText, write } from "./words.js";

// Each page lets "Buy now" be pressed at its own moment within this time of the opening, so that the clicks do not land as one.
const SPREAD_MS = 1000;
const lag = Math.random() * SPREAD_MS;

const shelf = document.querySelector("#shelf");
const tag = document.querySelector(".opening .tag");
const countdown = document.querySelector(".countdown");
const forms = shelf.querySelectorAll("form");
const choices = new Map([...shelf.querySelectorAll("[data-sku]")].map((choice) => [choice.dataset.sku, choice]));

let sale = {
  state: shelf.dataset.state,
  starts_at: shelf.dataset.startsAt,
  ends_at: shelf.dataset.endsAt,
  offers: [...choices.values()].map(({ dataset: { sku, price, available, held, sold } }) => (
    { sku, price: Number(price), available: Number(available), held: Number(held), sold: Number(sold) }
  )),
};

function stateAt(now) {
  if (Number.isNaN(now) || sale.state === "ended") return sale.state;
  if (now >= Date.parse(sale.ends_at)) return "ended";
  if (sale.state === "paused") return "paused";
  return now < Date.parse(sale.starts_at) + lag ? "upcoming" : "open";
}

function drawState() {
  const state = stateAt(serverNow());
  const next = { upcoming: sale.starts_at, open: sale.ends_at }[state];
  tag.className = `tag ${state}`;
  write(tag.firstElementChild, say(state === "open" && next ? "open_until" : state, { time: next && localTime(next) }));
  countdown.dataset.until = next ?? "";
  write(countdown.firstElementChild, say(state === "upcoming" ? "opens_in" : "ends_in"));
  for (const form of forms) {
    const isGone = choices.get(form.elements.sku.value).dataset.available === "0";
    form.querySelector(".buy").disabled = isGone || state !== "open";
    form.querySelector(".add").disabled = isGone || state === "ended";
  }
}

function drawStock() {
  const offers = new Map(sale.offers.map((offer) => [offer.sku, offer]));
  for (const [sku, choice] of choices) {
    const { available = 0, held = 0, sold = 0 } = offers.get(sku) ?? {};
    const units = available + held + sold;
    choice.dataset.available = available;
    choice.classList.toggle("scarce", available <= Math.max(3, units / 5));
    Object.assign(choice.querySelector("progress"), { max: units || 1, value: available });
    write(choice.querySelector(".stock"), stockText(offers.get(sku)));
  }
  // A new product or price needs a new page. The shopper asks for it: ten thousand pages must not reload at once.
  const isCurrent = sale.offers.every(({ sku, price }) => Number(choices.get(sku)?.dataset.price) === price);
  document.querySelector("#changed").hidden = isCurrent;
}

// The buy form needs an idempotency key in its address. Making it here spares the server a redirect.
shelf.addEventListener("formdata", ({ formData }) => formData.set("key", crypto.getRandomValues(new Uint32Array(3)).join("-")));

drawStock();
setInterval(drawState, 200);
followSale(shelf.dataset.slug, Number(shelf.dataset.version), (latest) => {
  sale = latest;
  drawStock();
  drawState();
});
