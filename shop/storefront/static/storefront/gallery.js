// Thumbnails for a product that has several pictures.

for (const thumbs of document.querySelectorAll(".thumbs")) {
  const slides = thumbs.previousElementSibling;
  const buttons = [...thumbs.children];
  const mark = () => buttons.forEach((button, number) => {
    button.ariaCurrent = number === Math.round(slides.scrollLeft / slides.clientWidth);
  });
  buttons.forEach((button, number) => button.addEventListener("click", () => slides.scrollTo(number * slides.clientWidth, 0)));
  slides.addEventListener("scroll", mark);
  mark();
  thumbs.hidden = false;
}
