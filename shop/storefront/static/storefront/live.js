// Follow a sale: by WebSocket, and by polling whenever there is none.

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const POLL_MS = 3000;
const PATIENCE_MS = 10_000;
const QUIET_MS = 60_000; // A page cannot see pings, so a quiet socket may be a dead one.

// From half to one and a half times, so that a crowd which lost one node does not come back in step.
const jittered = (ms) => ms * (0.5 + Math.random());

/** Calls `show` with each snapshot of the sale that is newer than `version` and than any before it. */
export function followSale(slug, version, show) {
  let socket, isLive = false, heardAt = 0, retryMs = FIRST_RETRY_MS;

  function receive(sale) {
    heardAt = Date.now();
    if (sale.version > version) {
      version = sale.version;
      show(sale);
    }
  }

  function connect() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/sales/${slug}`);
    const giveUp = setTimeout(() => socket.close(), PATIENCE_MS);
    socket.onmessage = ({ data }) => {
      clearTimeout(giveUp);
      isLive = true;
      retryMs = FIRST_RETRY_MS;
      receive(JSON.parse(data));
    };
    socket.onclose = () => {
      clearTimeout(giveUp);
      isLive = false;
      setTimeout(connect, jittered(retryMs));
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    };
  }

  async function ask() {
    const options = { credentials: "omit", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`/api/v1/sales/${slug}`, options);
    if (response.ok) receive({ ...(await response.json()), version: Number(response.headers.get("Sale-Version")) });
  }

  async function poll() {
    const isTrusted = isLive && Date.now() - heardAt < QUIET_MS;
    if (!isTrusted && !document.hidden) {
      const known = version;
      await ask().catch(() => {});
      if (isLive && version > known) dropSocket(); // It has missed a change.
    }
    setTimeout(poll, jittered(POLL_MS));
  }

  // A socket can die unnoticed while a phone sleeps or changes network.
  function dropSocket() {
    isLive = false;
    socket.close();
  }

  addEventListener("online", dropSocket);
  document.addEventListener("visibilitychange", () => document.hidden || ask().catch(() => {}));
  setTimeout(poll, jittered(POLL_MS));
  connect();
}
