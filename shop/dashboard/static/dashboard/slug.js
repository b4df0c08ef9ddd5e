// Fills in a web address as the name is typed. Django's own script drops most Vietnamese vowels, and reads đ as Serbian.
document.addEventListener("DOMContentLoaded", () => {
  const plain = (name) =>
    name.normalize("NFKD").replace(/(\p{Script=Latin})\p{M}+/gu, "$1").replace(/đ/gi, "d").normalize("NFC");

  for (const slug of document.querySelectorAll("input[data-slug-of]")) {
    const name = slug.form.elements[slug.dataset.slugOf];
    let isChosen = slug.value !== "";
    slug.addEventListener("input", () => (isChosen = slug.value !== ""));
    name.addEventListener("input", () => {
      if (!isChosen) slug.value = URLify(plain(name.value), slug.maxLength, false);
    });
  }
});
