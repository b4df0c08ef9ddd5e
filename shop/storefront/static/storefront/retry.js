// The 503 page asks again by itself: for a page, or for a form that page.js has kept.

const LONGEST_MS = 10 * 60_000; // Nobody expects an order from a tab that they have forgotten.
let sent = {};
try {
  sent = JSON.parse(sessionStorage.sent ?? "{}");
} catch {
  // The browser blocks its storage. This file imports no help, since no node may be there to serve it.
}

function sendAgain() {
  const form = Object.assign(document.createElement("form"), { method: "post", hidden: true });
  for (const [name, value] of sent.fields) form.append(Object.assign(document.createElement("input"), { name, value }));
  document.body.appendChild(form).submit();
}

const { outcome, unknown } = document.getElementById("again").dataset;
const isPage = outcome === "page";
if (!isPage && sent.url === location.href) {
  // This try was not carried out, but an earlier one may have been.
  if (sent.maybeDone) document.querySelector("h1 + p").textContent = unknown;
  sessionStorage.sent = JSON.stringify({ ...sent, maybeDone: sent.maybeDone || outcome === "unknown" });
}
if (isPage || (sent.fields && sent.url === location.href && Date.now() - sent.at < LONGEST_MS)) {
  document.getElementById("retrying").hidden = false;
  // At random, or the crowd would come back as one.
  setTimeout(isPage ? () => location.reload() : sendAgain, 1000 + Math.random() * 3000);
}
