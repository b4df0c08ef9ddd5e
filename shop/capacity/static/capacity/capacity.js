// Sliders for the planner. The server does the sums, so that the page and the command cannot disagree.
const form = document.querySelector("#planner");
const STEPS = 200;
let asking = false;
let changed = false;

function addSlider(box) {
  const [least, most] = box.dataset.slider.split(" ").map(Number);
  // From zero it is even. Otherwise each step multiplies, to cover many orders of magnitude.
  const valueAt = (share) => (least ? least * (most / least) ** share : most * share);
  const shareOf = (value) => (least ? Math.log(value / least) / Math.log(most / least) : value / most);
  const rounded = (value) => (box.step === "any" && least ? Number(value.toPrecision(2)) : Math.round(value));

  const slider = Object.assign(document.createElement("input"), { type: "range", max: STEPS });
  slider.ariaLabel = box.labels[0].textContent;
  const follow = () => {
    slider.value = STEPS * Math.max(0, shareOf(box.valueAsNumber) || 0);
    slider.ariaValueText = box.value;
  };
  slider.addEventListener("input", () => {
    slider.ariaValueText = box.value = rounded(valueAt(slider.value / STEPS));
    box.dispatchEvent(new Event("slide"));
  });
  box.addEventListener("input", follow);
  box.after(slider);
  follow();
}

// Two ways to give the load: the one that was touched last counts.
function giveWay(box, other) {
  for (const event of ["input", "slide"]) other.addEventListener(event, () => (box.value = ""));
}

async function ask() {
  const url = `?${new URLSearchParams(new FormData(form))}`;
  const response = await fetch(url, { redirect: "error" }).catch(() => null);
  document.querySelector("#unreachable").hidden = Boolean(response?.ok);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const answer of form.querySelectorAll(".answer")) answer.replaceWith(page.getElementById(answer.id));
  history.replaceState(null, "", url);
}

// One request at a time, and one more for whatever changed meanwhile.
form.addEventListener("input", async () => {
  changed = true;
  if (asking) return;
  asking = true;
  try {
    while (changed) {
      changed = false;
      await Promise.all([ask(), new Promise((resolve) => setTimeout(resolve, 120))]);
    }
  } finally {
    asking = false;
  }
});
form.querySelectorAll("[data-slider]").forEach(addSlider);
giveWay(form.rate, form.utilisation);
giveWay(form.utilisation, form.rate);
