// The buy form's total follows its quantities. It is only a preview: the server prices the order.

const form = document.getElementById("buy");
const total = form.querySelector(".total");
const money = new Intl.NumberFormat(document.documentElement.lang, { style: "currency", currency: form.dataset.currency });

function draw() {
  let sum = Number(form.dataset.shipping);
  for (const line of form.querySelectorAll("[data-price]")) sum += line.dataset.price * line.querySelector("input").valueAsNumber;
  total.hidden = !(sum >= 0);
  total.lastElementChild.textContent = money.format(sum);
}

form.addEventListener("input", draw);
draw();
