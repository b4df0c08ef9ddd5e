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
  let socket, heardAt = 0, retryMs = FIRST_RETRY_MS, failures = 0, wasReachable = true;
  const isLive = () => Date.now() - heardAt < QUIET_MS;

  function receive(sale) {
    if (sale.version > version) {
      version = sale.version;
      show(sale);
    }
  }

  function report() {
    const isReachable = failures < 2;
    if (isReachable !== wasReachable) showReachable((wasReachable = isReachable));
  }

  function connect() {
    let sale, giveUp = setTimeout(dropSocket, PATIENCE_MS);
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/sales/${slug}?changes`);
    socket.onmessage = ({ data }) => {
      const { changes, trouble, ...rest } = JSON.parse(data);
      clearTimeout(giveUp);
      giveUp = setTimeout(dropSocket, PATIENCE_MS);
      heardAt = Date.now();
      retryMs = FIRST_RETRY_MS;
      failures = trouble ? 2 : 0;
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

  async function isAnswered() {
    const options = { credentials: "omit", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`/api/v1/sales/${slug}`, options);
    const { headers } = response;
    if (response.ok) receive({ ...(await response.json()), version: Number(headers.get("Sale-Version")) });
    return response.status < 500 && headers.get("X-Cache") !== "STALE" && !headers.has("Sale-Trouble");
  }

  function count(isGood) {
    if (isLive()) return; // The socket has spoken since, and knows better.
    failures = isGood ? 0 : failures + 1;
    report();
  }

  // In a hidden tab too, for its shopper's turn may come.
  async function poll() {
    if (!isLive()) {
      const slow = setTimeout(count, ANSWER_MS, false);
      count(await isAnswered().catch(() => false));
      clearTimeout(slow);
    }
    setTimeout(poll, jittered(isLive() || failures === 1 ? RECHECK_MS : POLL_MS));
  }

  addEventListener("online", dropSocket);
  setTimeout(poll, jittered(POLL_MS));
  connect();
}
