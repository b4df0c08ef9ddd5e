// The waiting room. The page works out its place from its ticket and the queue's public numbers, and asks the
// server only when those say so. Its position is ticket − serving + back. See docs/waiting-room.md.

import { followSale } from "./live.js";
import { inBrowser, inTab } from "./memory.js";
import { moneyIn } from "./prices.js";
import { news } from "./queue-news.js";
import { drawCountdown, isSoldOut, offersBySku, stateOf } from "./state.js";
import { askForPlace, drawTurn, isDue, pause, repeat, request, withDeadline } from "./turn.js";
import { say, stockText, write } from "./words.js";

const SMALL_CROWD = 200; // In which every new page may ask, in case its shopper has joined elsewhere.
const CROWD_LAG_MS = 2000; // By then the public numbers show a rush that was beginning as the page loaded.
const RUSH = 500, FOLLOW_WITHIN_MS = 4000, UNPRESSED_MS = 10_000;
const DRAW_PARTS = 100;
const DRAW_READS_A_SECOND = 5000, LONGEST_DRAW_SECONDS = 4;

const room = document.getElementById("room");
const form = room.querySelector("form");
const { slug } = room.dataset, hasChallenge = "hasChallenge" in form.dataset;
const known = JSON.parse(document.getElementById("known").textContent);
const cells = [...room.querySelectorAll("[data-sku]")], listed = new Set(cells.map(({ dataset }) => dataset.sku));
const memory = `queue:${room.dataset.id}`; // The slug may change.
const money = moneyIn(room.dataset);

let { sale } = known;
let place = withDeadline(known.place ?? { state: "outside" }); // Or "remembered": this browser had one, and is asking.
let askedUnder = sale.queue; // The public numbers when `place` was asked for.
let isFollowing = false, isReachable = true, isBusy = false, isOwed = false, joining = "", isLeaving = false;

function leave(path, query = location.search) {
  if (!isLeaving) location.replace(path + query);
  isLeaving = true;
}

const toOwnPage = () => leave(`/sales/${slug}/queue/place/`);

function follow() {
  if (isFollowing) return;
  isFollowing = true;
  followSale(slug, known.version, (latest) => update((sale = latest)), (can) => update((isReachable = isOwed = can)));
}

function take(answer) {
  setTimeout(follow, FOLLOW_WITHIN_MS * (0.5 + 0.5 * Math.random()));
  place = answer.refused ? { state: "outside" } : answer;
  inBrowser.set(memory, place.state);
}

async function ask(withinMs = 0) {
  isBusy = true;
  await pause(withinMs * Math.random()); // Or all who heard the same news would ask as one.
  [askedUnder, isOwed] = [sale.queue, false];
  const before = place, answer = await askForPlace(slug);
  if (place === before) take(answer); // Unless they have joined meanwhile.
  isBusy = false;
  update();
}

// A lot becomes a ticket from a list that NGINX keeps. The front of the draw reads first.
async function readDraw() {
  isBusy = true;
  await pause(1000 * place.lot * Math.min(sale.queue.crowd / DRAW_READS_A_SECOND, LONGEST_DRAW_SECONDS));
  const { line, first, lots } = await request(`/sales/${slug}/queue/draw/${Math.floor(place.lot * DRAW_PARTS)}/`);
  const index = line === place.line ? lots.indexOf(place.lot) : -1;
  if (index < 0) return ask(500); // It has reached the front already.
  place = { ...place, lot: null, ticket: first + index };
  isBusy = false;
  update();
}

async function join(maySignIn = true) {
  if (joining) return;
  joining = "joining";
  update();
  const answer = await askForPlace(slug, "POST", () => (joining = "join_retrying", update()));
  if (answer.refused === 401 && !maySignIn) {
    take(answer); // They came back without signing in.
  } else if (answer.refused === 401) {
    inTab.set(memory, "join");
    location.assign(`/accounts/login/?${new URLSearchParams({ next: location.pathname + location.search })}`);
  } else if (answer.refused) {
    form.submit(); // The server's own page says why not, and what to do.
  } else {
    askedUnder = sale.queue;
    take(answer);
  }
  joining = "";
  update();
}

// The shopper may have joined in another tab, or before a reload.
function recall() {
  if (!["outside", "turn_over"].includes(place.state) || !["waiting", "admitted"].includes(inBrowser.get(memory))) return;
  place = { state: "remembered" };
}

// Or on another device. In a rush nobody asks, since pressing "Join" finds that place too.
async function askIfQuiet() {
  const before = place;
  await pause(CROWD_LAG_MS);
  if (place === before && place.state === "outside" && !joining && !isBusy && sale.queue?.crowd < SMALL_CROWD) ask();
}

function askIfNeeded() {
  const { queue } = sale;
  if (isBusy || isLeaving || !queue || stateOf(sale) === "ended") return;
  const changed = (...names) => names.some((name) => queue[name] !== askedUnder?.[name]);
  if (place.state === "remembered") return ask();
  if (place.state === "admitted" && (isOwed || isDue(place) || changed("status", "back"))) return ask(1000);
  if (place.state !== "waiting") return;

  if (queue.line !== place.line) return changed("line") && ask(10_000); // Redis has lost the queue.
  if (place.lot) return !queue.draws && readDraw();
  if (place.ticket === null) {
    // Someone who is put back and let in between two snapshots changes no number.
    const isUncounted = queue.back < place.position && Date.now() - place.heardAt > 3000;
    return (isUncounted || changed("serving", "back", "roll")) && ask(Math.min(100 * place.position, 10_000));
  }
  if (place.ticket <= queue.serving) return Date.now() - place.heardAt > 1000 && ask(500);
  if (place.ticket <= queue.called && queue.roll > place.roll) ask(5000);
}

// Just after an answer, the public numbers may be older than it.
function currentPlace() {
  const { queue } = sale;
  if (!queue) return place;
  if (place.ticket && !place.position && place.ticket <= queue.serving) return place; // Drawn, and about to be let in.
  if (queue.line !== place.line || (queue === askedUnder && place.position)) return place;
  const position = place.ticket ? Math.max(1, place.ticket - queue.serving + queue.back) : place.position;
  return { ...place, position, crowd: queue.crowd || place.crowd };
}

function drawHeadline({ headline, number }) {
  const element = room.querySelector(".place");
  if (element.textContent === headline) return;
  if (!number) return write(element, headline);
  const at = headline.indexOf(number), large = Object.assign(document.createElement("strong"), { textContent: number });
  element.replaceChildren(headline.slice(0, at), large, headline.slice(at + number.length));
}

// What the shopper came for, or the only offer. If it is gone, they choose from the list.
function goToBuyForm(offers) {
  const query = new URLSearchParams(location.search);
  if (offers.size === 1 && !query.has("offer")) query.set("sku", sale.offers[0].sku);
  if (!query.has("key")) query.set("key", crypto.getRandomValues(new Uint32Array(3)).join("-"));
  const skus = query.getAll("sku");
  if (query.has("offer") || skus.some((sku) => offers.get(sku)?.available)) leave(`/sales/${slug}/buy/`, `?${query}`);
}

function update() {
  const state = stateOf(sale), offers = offersBySku(sale), isOver = state === "ended" || isSoldOut(sale);
  const said = news(sale, currentPlace(), isReachable);
  drawHeadline(said);
  write(room.querySelector(".details"), joining === "join_retrying" ? say(joining) : said.details.filter(Boolean).join(" "));
  document.title = [said.title, room.dataset.title].filter(Boolean).join(" · ");
  document.getElementById("keep-open").hidden = place.state !== "waiting" || !sale.queue || state === "ended" || !isReachable;
  form.hidden = isOver || !sale.queue || !["outside", "turn_over"].includes(place.state);
  write(form.querySelector("button"), say(joining ? "joining" : "join"));
  drawCountdown(sale, state);
  drawTurn(isOver || !sale.queue ? {} : place, state === "open" && isReachable);

  const mayChoose = state === "open" && (!sale.queue || place.state === "admitted");
  for (const cell of cells) {
    const offer = offers.get(cell.dataset.sku);
    write(cell, stockText(offer));
    if (offer) write(cell.closest("li").querySelector(".amount"), money(offer.price));
    cell.closest("li").querySelector("a").hidden = !(mayChoose && offer?.available);
  }
  if (mayChoose && isReachable) {
    goToBuyForm(offers);
    if (sale.offers.some(({ sku, available }) => available && !listed.has(sku))) toOwnPage(); // Staff have added it.
  }
  // A challenge is made for one account, so it cannot be on a shared page.
  if (!form.hidden && "asksChallenge" in room.dataset && !isBusy && !hasChallenge) toOwnPage();
  askIfNeeded();
}

// The shared copy does not know what the shopper came for.
for (const link of document.querySelectorAll(".menu a")) {
  link.search = new URLSearchParams({ next: location.pathname + location.search });
}
form.addEventListener("submit", (event) => {
  if (hasChallenge) return;
  event.preventDefault();
  join();
});
// A socket costs the shop as much as a join. In a rush it waits until the place is known, so that joins come first.
if (known.place || !(sale.queue?.crowd >= RUSH)) follow();
else setTimeout(() => joining === "joining" || follow(), UNPRESSED_MS);
addEventListener("storage", ({ key }) => key === memory && update(recall()));
repeat(update, 500);

if (known.place) take(place);
if (inTab.get(memory)) { // They pressed "Join", and had to sign in first.
  inTab.forget(memory);
  join(false);
} else if (!known.place) {
  recall();
  askIfQuiet();
}
update();
