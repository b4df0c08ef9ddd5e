// The buy form's total follows its quantities. It is only a preview: the server prices the order.

const form = document.getElementById("buy");
const total = form.querySelector(".total");
// The symbol and the decimals are the server's. A browser has its own idea of them, and would round 448.47 dinars.
const { shipping, pattern, decimals } = total.dataset;
const number = new Intl.NumberFormat(document.documentElement.lang, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

function draw() {
  const lines = [...form.querySelectorAll("[data-price]")].map((line) => [line.dataset.price, line.querySelector("input").valueAsNumber]);
  total.hidden = !lines.every(([, quantity]) => Number.isSafeInteger(quantity) && quantity >= 0);
  if (total.hidden) return;
  const sum = lines.reduce((sum, [price, quantity]) => sum + BigInt(price) * BigInt(quantity), BigInt(shipping));
  total.lastElementChild.textContent = pattern.replace("#", number.format(`${sum}E-${decimals}`));
}

form.addEventListener("input", draw);
draw();
