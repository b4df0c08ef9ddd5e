// Keeps the control room's figures up to date. The forms are left alone, so typing is never lost.
const EVERY_MS = 2000;
const address = document.getElementById("control-room").dataset.live;
const stale = document.getElementById("stale");

async function refresh() {
  const response = await fetch(address, { signal: AbortSignal.timeout(15_000) });
  if (response.redirected) return location.assign(location.pathname); // Signed out: go and sign in.
  if (!response.ok) throw new Error(`The shop answered ${response.status}`);
  const parts = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of [...parts.body.children]) {
    const old = document.getElementById(part.id);
    // Only what changed, or a screen reader would announce a warning again and again.
    if (old && !old.isEqualNode(part)) old.replaceWith(part);
  }
}

async function keepFresh() {
  if (!document.hidden) stale.hidden = await refresh().then(() => true, () => false);
  setTimeout(keepFresh, EVERY_MS);
}

setTimeout(keepFresh, EVERY_MS);
