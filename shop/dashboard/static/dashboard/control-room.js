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

// Pause, Resume and End matter most when the shop is in trouble, so they are sent until it answers. The last press wins.
const unsent = document.getElementById("unsent");
let pressed, isSending = false;

async function send(form) {
  const body = new URLSearchParams(new FormData(form, pressed)), sent = pressed;
  const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(15_000) };
  const response = await fetch(location.pathname, options).catch(() => null);
  if (sent !== pressed) return send(form);
  if (response?.type === "opaqueredirect") return location.assign(location.pathname);
  unsent.hidden = false;
  if (response?.status < 500) {
    unsent.textContent = `“${sent.textContent}” was refused. Reload this page, and press it again.`;
    isSending = false;
  } else {
    unsent.textContent = `The shop has not answered “${sent.textContent}”. Keep this page open: it is sent again until it does.`;
    setTimeout(send, 1000, form);
  }
}

document.getElementById("running")?.addEventListener("submit", (event) => {
  event.preventDefault();
  document.getElementById("end").hidePopover();
  pressed = event.submitter;
  if (!isSending) send(event.target);
  isSending = true;
});
