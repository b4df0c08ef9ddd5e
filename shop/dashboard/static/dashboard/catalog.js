// Refuse a file that is too large as soon as it is chosen, before anything typed can be lost. The server checks too.
{
  const MEGABYTE = 2 ** 20;
  const MOST_IN_A_FORM = 49; // NGINX takes 50, with the other fields.

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("input[data-most-megabytes]")) return;
    let total = 0;
    for (const input of target.form.querySelectorAll("input[data-most-megabytes]")) {
      const size = (input.files[0]?.size ?? 0) / MEGABYTE;
      const most = Number(input.dataset.mostMegabytes);
      let problem = "";
      if (size > most) problem = `This file has ${size.toFixed(1)} MB, and the limit is ${most} MB.`;
      else if (total + size > MOST_IN_A_FORM) problem = "That is too much at once. Save first, then add this one.";
      else total += size;
      if (problem) input.value = "";
      if (problem || input === target) say(input, problem);
    }
  });

  function say(input, problem) {
    input.parentNode.querySelector(".errorlist")?.remove();
    if (!problem) return;
    const list = Object.assign(document.createElement("ul"), { className: "errorlist", role: "alert" });
    list.append(Object.assign(document.createElement("li"), { textContent: problem }));
    input.before(list);
  }
}

// Show a variant's picture beside its choice.
{
  const show = (select) => {
    select.parentNode.querySelector(".thumbnail")?.remove();
    const image = document.querySelector(`#images-group [data-image="${Number(select.value)}"]`);
    if (image) select.after(image.cloneNode());
  };
  document.addEventListener("DOMContentLoaded", () => document.querySelectorAll("[data-picture]").forEach(show));
  document.addEventListener("change", ({ target }) => target.matches("[data-picture]") && show(target));
}
