// Prices as the server writes them.

import { write } from "./words.js";

/** The symbol and the decimals are from the tag `money_pattern`. A browser has its own idea of them. */
export function moneyIn({ pattern, decimals }) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const number = new Intl.NumberFormat(document.documentElement.lang, digits);
  return (amount) => pattern.replace("#", number.format(`${amount}E-${decimals}`));
}

/** It says the same as _price.html. */
export function drawPrice(element, price, usual, money) {
  const percent = usual > price ? Math.floor((100 * (usual - price)) / usual) : 0;
  const part = (selector, name, className = "") =>
    element.querySelector(selector) ?? element.appendChild(Object.assign(document.createElement(name), { className }));
  write(element.querySelector("strong"), money(price));
  const struck = part("s", "s"), off = part(".off", "span", "off");
  if (!struck.textContent) write(struck, money(usual));
  write(off, `−${percent}%`);
  [struck.hidden, off.hidden] = [usual <= price, !percent];
}
