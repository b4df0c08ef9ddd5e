// Show only the fields of the chosen kind of sale. Without this script they are all there.

const form = document.getElementById("sale_form");
const { kind, has_waitlist: hasWaitlist, needs_code: needsCode } = form.elements;

const WANTED = {
  queue_rate: () => kind.value === "queue",
  turn_seconds: () => kind.value === "queue",
  asks_challenge: () => kind.value === "queue",
  draws_at: () => kind.value === "raffle",
  offer_seconds: () => kind.value === "raffle" || hasWaitlist.checked,
  shared_code: () => needsCode.checked,
  public_at: () => needsCode.checked,
};
// What was typed here before a change of mind is not sent.
const UNSENT = ["queue_rate", "asks_challenge", "draws_at"];

function draw() {
  for (const [name, isWanted] of Object.entries(WANTED)) {
    const row = form.querySelector(`.form-row.field-${name}`);
    row.hidden = !isWanted() && !row.querySelector(".errorlist");
    if (UNSENT.includes(name)) form.elements[name].disabled = !isWanted();
  }
}

if (kind) { // Someone who only looks has no fields.
  form.addEventListener("change", draw);
  addEventListener("pageshow", draw); // Back restores the choices after this has run.
  draw();
}
