// The server's clock. The shopper's own may be minutes off, and a cached page does not know how old it is.

const RETRY_MS = 5000;
let ahead = NaN;

/** Milliseconds since 1970, or NaN until the server has answered. */
export const serverNow = () => Date.now() + ahead;

async function ask() {
  const asked = Date.now();
  const response = await fetch("/clock", { credentials: "omit", signal: AbortSignal.timeout(RETRY_MS) });
  const halfway = (asked + Date.now()) / 2;
  // With no NGINX in front there is no such address, but the refusal still tells the second.
  const told = response.ok ? 1000 * (await response.text()) : Date.parse(response.headers.get("Date")) + 500;
  ahead = told - halfway;
}

const synchronise = () => ask().catch(() => setTimeout(synchronise, RETRY_MS * (1 + Math.random())));

synchronise();
document.addEventListener("visibilitychange", () => document.hidden || ask().catch(() => {}));
