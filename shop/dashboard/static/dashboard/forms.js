// It listens on the document, since a long form can be typed in before all of it has arrived.
{
  const DOUBLE_TAP_MS = 2000;
  const isMain = (form) => Boolean(form?.elements.page_key);
  let sentAt = -Infinity;
  let isEdited = false;

  // Another page of rows is a new form.
  const askFirst = (event) => {
    const isUnsaved = isEdited || document.querySelector(".errornote");
    if (isUnsaved && !confirm("Your changes are not saved yet. Leave them?")) event.preventDefault();
  };
  document.addEventListener("input", ({ target }) => (isEdited ||= isMain(target.form)));
  document.addEventListener("click", (event) => event.target.closest(".row-pages a") && askFirst(event));

  document.addEventListener("submit", (event) => {
    if (event.target.id === "find-rows") askFirst(event);
    if (!isMain(event.target)) return;
    // The server saves a form once anyway. This spares sending its files again, and keeps the first answer.
    if (event.timeStamp - sentAt < DOUBLE_TAP_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}
