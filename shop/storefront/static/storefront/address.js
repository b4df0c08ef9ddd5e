// The fields follow the country, and the sums follow the address and the code. The server draws both.

const form = document.querySelector("form.address");
const code = form.elements.discount_code;
let latest, refusedCode;

async function update({ applying = false } = {}) {
  latest?.abort();
  latest = new AbortController();
  const body = new URLSearchParams(new FormData(form));
  body.set("update", "");
  // Wrong codes are counted, so one that was refused is not sent again with every change of address.
  const leavesCodeOut = code && !applying && code.value === refusedCode;
  if (leavesCodeOut) body.set("discount_code", "");
  let page;
  try {
    const answer = await fetch(location.pathname, { method: "POST", body, signal: latest.signal });
    page = new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    return; // The form still works, and a total that the buyer has not seen is shown before they pay.
  }
  if (!page.querySelector("form.address")) return;

  for (const name of ["city", "region", "postal_code"]) follow(...[form, page].map((each) => each.querySelector(`.field.${name}`)));
  for (const part of document.querySelectorAll("[data-follows]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !(leavesCodeOut && part.id === "code-outcome")) part.replaceChildren(...fresh.childNodes);
  }
  if (code && !leavesCodeOut) {
    const isRefused = Boolean(form.querySelector("#code-outcome .errorlist"));
    refusedCode = isRefused ? body.get("discount_code") : undefined;
    code.setAttribute("aria-invalid", isRefused);
  }
}

// The input itself stays, since the buyer may be typing in it.
function follow(field, fresh) {
  field.hidden = fresh.hidden;
  for (const part of ["label", "datalist"]) field.querySelector(part)?.replaceChildren(...fresh.querySelector(part).childNodes);
  field.querySelector("input").ariaRequired = fresh.querySelector("input").getAttribute("aria-required");
}

const watched = "placeMatters" in form.dataset ? ["country", "region", "postal_code"] : ["country"];
form.addEventListener("change", ({ target }) => watched.includes(target.name) && update());
// The server keeps an address that comes too late, for the next order.
addEventListener("timeup", (event) => {
  event.preventDefault();
  update().finally(() => location.replace(location.pathname));
});
form.addEventListener("submit", (event) => {
  if (event.submitter?.name !== "update") return latest?.abort();
  event.preventDefault();
  update({ applying: true });
});
code?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  update({ applying: true });
});
