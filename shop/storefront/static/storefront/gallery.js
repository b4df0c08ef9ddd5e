// Thumbnails for a product that has several pictures. Choosing a variant turns to its own.

for (const thumbs of document.querySelectorAll(".thumbs")) {
  const slides = thumbs.previousElementSibling;
  const buttons = [...thumbs.children];
  const mark = () => buttons.forEach((button, number) => {
    button.ariaCurrent = number === Math.round(slides.scrollLeft / slides.clientWidth);
  });
  buttons.forEach((button, number) => button.addEventListener("click", () => slides.scrollTo(number * slides.clientWidth, 0)));
  slides.addEventListener("scroll", mark);
  const form = thumbs.closest(".product").querySelector("form");
  function follow(behavior) {
    const own = form.querySelector(".choice:has(:checked)")?.dataset.picture;
    const number = buttons.findIndex((button) => button.dataset.picture === own);
    if (number >= 0) slides.scrollTo({ left: number * slides.clientWidth, behavior });
  }
  form.addEventListener("change", () => follow("auto"));
  follow("instant");
  mark();
  thumbs.hidden = false;
}
