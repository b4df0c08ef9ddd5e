// Keep the sale's page true without a reload. It says the same as sale.html and _product.html.

import "./gallery.js";
import { serverNow } from "./clock.js";
import { followSale } from "./live.js";
import { drawPrice, moneyIn } from "./prices.js";
import { drawCountdown, isSoldOut, offersBySku, stateOf } from "./state.js";
import { localTime } from "./times.js";
import { say, stockText, write } from "./words.js";

// Each page lets "Buy now" be pressed at its own moment within this time of the opening, so that the clicks do not land as one.
const SPREAD_MS = 1000;
const lag = Math.random() * SPREAD_MS;

const shelf = document.querySelector("#shelf");
const tag = document.querySelector(".opening .tag");
const toTheRoom = document.querySelector("#to-the-room");
const forms = shelf.querySelectorAll("form");
const choices = new Map([...shelf.querySelectorAll("[data-sku]")].map((choice) => [choice.dataset.sku, choice]));
const onlyWithAccess = document.querySelector("#private");
const terms = JSON.parse(document.querySelector("#terms").textContent);
const money = moneyIn(shelf.dataset);

let isReachable = true;
let sale = {
  ...terms,
  public_at: onlyWithAccess?.dataset.ends,
  queue: Boolean(toTheRoom),
  state: shelf.dataset.state,
  starts_at: shelf.dataset.startsAt,
  ends_at: shelf.dataset.endsAt,
  offers: [...choices.values()].map(({ dataset: { sku, price, available, held, sold } }) => (
    { sku, price: Number(price), available: Number(available), held: Number(held), sold: Number(sold) }
  )),
};

// The socket and the page spell a time differently.
const plain = (name, value) => JSON.stringify(name.endsWith("_at") ? Date.parse(value) : value);

function drawState() {
  const state = stateOf(sale, lag);
  const shown = state === "ended" ? state : !isReachable ? "unreachable" : isSoldOut(sale) ? "sold_out" : state;
  const next = { upcoming: sale.starts_at, open: sale.ends_at }[shown];
  tag.className = `tag ${shown}`;
  write(tag.firstElementChild, say(shown === "open" && next ? "open_until" : shown, { time: next && localTime(next) }));
  drawCountdown(sale, state);
  const hasRoom = sale.queue && state !== "ended" && !isSoldOut(sale);
  if (toTheRoom) toTheRoom.hidden = !hasRoom;
  if (onlyWithAccess) onlyWithAccess.hidden = !sale.needs_code || state === "ended" || serverNow() >= Date.parse(sale.public_at);
  // A new product, term or waiting room needs a new page. The shopper asks for it: ten thousand must not reload at once.
  const isCurrent = sale.offers.every(({ sku }) => choices.has(sku))
    && Object.entries(terms).every(([name, value]) => !(name in sale) || plain(name, sale[name]) === plain(name, value));
  document.querySelector("#changed").hidden = isCurrent && Boolean(toTheRoom || !hasRoom);
  for (const form of forms) {
    const isGone = choices.get(form.elements.sku.value).dataset.available === "0";
    form.querySelector(".buy").disabled = isGone || state !== "open";
    form.querySelector(".add").disabled = isGone || state === "ended";
  }
}

function drawStock() {
  const offers = offersBySku(sale);
  for (const [sku, choice] of choices) {
    const { available = 0, held = 0, sold = 0, price } = offers.get(sku) ?? {};
    if (price !== undefined && price !== Number(choice.dataset.price)) {
      choice.dataset.price = price;
      drawPrice(choice.querySelector(".price"), price, Number(choice.dataset.usual), money);
    }
    const units = available + held + sold;
    choice.dataset.available = available;
    choice.classList.toggle("scarce", available <= (sale.hides_counts ? 0 : Math.max(3, units / 5)));
    Object.assign(choice.querySelector("progress"), { max: units || 1, value: available, hidden: sale.hides_counts });
    write(choice.querySelector(".stock"), stockText(offers.get(sku)));
  }
}

// The buy form needs an idempotency key in its address. Making it here spares the server a redirect.
shelf.addEventListener("formdata", ({ formData }) => formData.set("key", crypto.getRandomValues(new Uint32Array(3)).join("-")));

drawStock();
setInterval(drawState, 200);
if ("preview" in shelf.dataset) {
  // A draft has no socket, and nothing behind its buttons.
  addEventListener("submit", (event) => event.preventDefault());
  for (const link of document.querySelectorAll(`main a[href^="/sales/"]`)) link.addEventListener("click", (event) => event.preventDefault());
} else {
  followSale(shelf.dataset.slug, Number(shelf.dataset.version), (latest) => {
    sale = latest;
    drawStock();
    drawState();
  }, (can) => (isReachable = can));
}
