// Follow a sale: by WebSocket, and by polling whenever there is none. See docs/live-stock.md.

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const POLL_MS = 3000;
const RECHECK_MS = 1000; // One failed request is not an outage.
const ANSWER_MS = 3000; // A slower answer still counts when it comes.
const PATIENCE_MS = 10_000;
const QUIET_MS = 4500; // A live node says something every 3 s.

// From half to one and a half times, so that a crowd which lost one node does not come back in step.
const jittered = (ms) => ms * (0.5 + Math.random());

/** A copy of `old` with the changes made. They are nested as it is, and name a list's items by index. */
function changed(old, changes) {
  if (!(old instanceof Object && changes instanceof Object)) return changes;
  const copy = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, value] of Object.entries(changes)) copy[key] = changed(old[key], value);
  return copy;
}

/**
 * Calls `show` with each whole snapshot of the sale that is newer than `version` and than any before it.
 * Calls `showReachable(false)` when the shop cannot be reached or cannot sell, and `showReachable(true)` once it can.
 */
export function followSale(slug, version, show, showReachable = () => {}) {
  let socket, heardAt = 0, retryMs = FIRST_RETRY_MS, hasTrouble = false, askEveryMs = POLL_MS;
  let askedAt = Date.now(), jitter = jittered(1), isAsking = false, failures = 0, wasReachable = true;
  const isLive = () => Date.now() - heardAt < QUIET_MS;

  function receive(sale) {
    if (sale.version > version) {
      version = sale.version;
      show(sale);
    }
  }

  function report() {
    const isReachable = failures < 2 && !(hasTrouble && isLive());
    if (isReachable !== wasReachable) showReachable((wasReachable = isReachable));
  }

  function connect() {
    let sale, giveUp = setTimeout(dropSocket, PATIENCE_MS);
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/sales/${slug}?changes`);
    socket.onmessage = ({ data }) => {
      const { changes, trouble, ask_every: askEvery = 60, ...rest } = JSON.parse(data);
      clearTimeout(giveUp);
      giveUp = setTimeout(dropSocket, PATIENCE_MS);
      heardAt = Date.now();
      retryMs = FIRST_RETRY_MS;
      if (hasTrouble && !trouble) failures = 0; // That was why the requests failed.
      hasTrouble = trouble;
      askEveryMs = 1000 * askEvery;
      sale = changes ? { ...changed(sale, changes), ...rest } : rest;
      receive(sale);
      report();
    };
    socket.onclose = () => {
      clearTimeout(giveUp);
      socket = socket.onmessage = socket.onclose = null;
      heardAt = 0;
      setTimeout(connect, jittered(retryMs));
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    };
  }

  // A socket can die unnoticed while a phone sleeps or changes network. Closing waits for an answer, so this does not.
  function dropSocket() {
    socket?.close();
    socket?.onclose();
  }

  // Whether the shop answered. Beside a socket, which cannot tell that the web nodes are down, the headers are enough.
  async function isAnswered() {
    const method = isLive() ? "HEAD" : "GET";
    const options = { method, credentials: "omit", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`/api/v1/sales/${slug}`, options);
    const { headers } = response;
    if (response.ok && method === "GET") receive({ ...(await response.json()), version: Number(headers.get("Sale-Version")) });
    return response.status < 500 && headers.get("X-Cache") !== "STALE" && !headers.has("Sale-Trouble");
  }

  async function ask() {
    isAsking = true;
    const count = (isGood) => {
      failures = isGood ? 0 : failures + 1;
      report();
    };
    const slow = setTimeout(() => count(false), ANSWER_MS);
    count(await isAnswered().catch(() => false));
    clearTimeout(slow);
    [askedAt, jitter, isAsking] = [Date.now(), jittered(1), false];
  }

  // A hidden page without a socket still asks, for its shopper's turn may come.
  function askIfDue() {
    const wait = failures === 1 ? RECHECK_MS : isLive() && !failures ? askEveryMs : POLL_MS;
    const isNeeded = !document.hidden || !isLive() || failures;
    if (isNeeded && !isAsking && Date.now() - askedAt > wait * jitter) ask();
  }

  addEventListener("online", dropSocket);
  setInterval(askIfDue, 250);
  connect();
}
