// Count down, by the server's clock, in each element that has `data-until`.

import { serverNow } from "./clock.js";
import { write } from "./words.js";

const twoDigits = (number) => String(number).padStart(2, "0");

function draw(timer) {
  const left = Math.ceil((Date.parse(timer.dataset.until) - serverNow()) / 1000);
  timer.hidden = !(left > 0);
  // A second late, so that the server is sure to agree that the time is up.
  if (left < 0 && timer.dataset.then === "reload") {
    delete timer.dataset.then;
    if (dispatchEvent(new Event("timeup", { cancelable: true }))) location.replace(location.pathname);
  }
  if (timer.hidden) return;

  const [days, hours, minutes, seconds] = [left / 86_400, (left / 3600) % 24, (left / 60) % 60, left % 60].map(Math.floor);
  const boxes = timer.querySelectorAll("[data-unit]");
  for (const box of boxes) {
    write(box, twoDigits({ days, hours, minutes, seconds }[box.dataset.unit]));
    box.parentElement.hidden = box.dataset.unit === "days" && !days;
  }
  if (!boxes.length) write(timer, `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds)}`);
}

setInterval(() => document.querySelectorAll("[data-until]").forEach(draw), 200);
