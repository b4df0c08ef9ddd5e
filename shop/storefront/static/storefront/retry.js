// The 503 page asks again by itself: for a page, or for a form that page.js has kept.

const LONGEST_MS = 10 * 60_000; // Nobody expects an order from a tab that they have forgotten.
const sent = JSON.parse(sessionStorage.sent ?? "{}");

function sendAgain() {
  const form = Object.assign(document.createElement("form"), { method: "post", hidden: true });
  for (const [name, value] of sent.fields) form.append(Object.assign(document.createElement("input"), { name, value }));
  document.body.appendChild(form).submit();
}

const isPage = document.getElementById("again").dataset.outcome === "page";
if (isPage || (sent.fields && sent.url === location.href && Date.now() - sent.at < LONGEST_MS)) {
  document.getElementById("retrying").hidden = false;
  // At random, or the crowd would come back as one.
  setTimeout(isPage ? () => location.reload() : sendAgain, 1000 + Math.random() * 3000);
}
