// Keep the sale's page true without a reload. It says the same as sale.html and _state.html.

import { serverNow } from "./clock.js";
import { followSale } from "./live.js";
import { localTime } from "./times.js";

// Each page shows "Buy" at its own moment within this time of the opening, so that the clicks do not land as one.
const SPREAD_MS = 1000;
const lag = Math.random() * SPREAD_MS;

const shelf = document.querySelector("#shelf");
const tag = document.querySelector("h1 .tag");
const countdown = document.querySelector(".countdown");
const cards = new Map([...shelf.querySelectorAll("[data-sku]")].map((card) => [card.dataset.sku, card]));

let sale = {
  state: shelf.dataset.state,
  starts_at: shelf.dataset.startsAt,
  ends_at: shelf.dataset.endsAt,
  offers: [...cards.values()].map(({ dataset: { sku, price, available, held } }) => (
    { sku, price: Number(price), available: Number(available), held: Number(held) }
  )),
};

function stateAt(now) {
  if (Number.isNaN(now) || sale.state === "ended") return sale.state;
  if (now >= Date.parse(sale.ends_at)) return "ended";
  if (sale.state === "paused") return "paused";
  return now < Date.parse(sale.starts_at) + lag ? "upcoming" : "open";
}

function stateText(state) {
  if (state === "upcoming") return `Opens ${localTime(sale.starts_at)}`;
  if (state === "open") return sale.ends_at ? `Open until ${localTime(sale.ends_at)}` : "Open";
  return state === "paused" ? "Paused" : "Ended";
}

function countdownText(ms) {
  if (ms <= 0) return "Opening…";
  const seconds = Math.ceil(ms / 1000);
  const days = Math.floor(seconds / 86_400);
  return `Opens in ${days ? `${days} d ` : ""}${new Date(seconds * 1000).toISOString().slice(11, 19)}`;
}

function stockText({ available, held }) {
  if (available) return `${available} left`;
  return held ? "All held for other buyers. Some may come back." : "Sold out";
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function drawCard(card, offer, isOpen) {
  write(card.querySelector(".stock"), offer ? stockText(offer) : "No longer in this sale");
  const button = card.querySelector(".button");
  if (!isOpen || !offer?.available) {
    button?.remove();
  } else if (!button) {
    const href = `${shelf.dataset.buy}?sku=${encodeURIComponent(offer.sku)}`;
    card.append(Object.assign(document.createElement("a"), { className: "button", href, textContent: "Buy" }));
  }
}

function draw() {
  const now = serverNow();
  const state = stateAt(now);
  tag.className = `tag ${state}`;
  write(tag, stateText(state));
  countdown.hidden = state !== "upcoming" || Number.isNaN(now);
  if (!countdown.hidden) write(countdown, countdownText(Date.parse(sale.starts_at) - now));
  const offers = new Map(sale.offers.map((offer) => [offer.sku, offer]));
  for (const [sku, card] of cards) drawCard(card, offers.get(sku), state === "open");
  // A new product or price needs a new page. The shopper asks for it: ten thousand pages must not reload at once.
  const isCurrent = sale.offers.every(({ sku, price }) => Number(cards.get(sku)?.dataset.price) === price);
  document.querySelector("#changed").hidden = isCurrent;
}

setInterval(draw, 200);
followSale(shelf.dataset.slug, Number(shelf.dataset.version), (latest) => {
  sale = latest;
  draw();
});
