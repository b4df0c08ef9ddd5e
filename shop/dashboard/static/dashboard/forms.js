{
  const form = document.querySelector("[name=page_key]")?.form;
  const DOUBLE_TAP_MS = 2000;
  let sentAt = -Infinity;
  let isEdited = Boolean(document.querySelector(".errornote"));

  // The server saves a form once anyway. This spares sending its files again, and keeps the first answer.
  form?.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < DOUBLE_TAP_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });

  // Another page of rows is a new form.
  form?.addEventListener("input", ({ target }) => (isEdited ||= target.form === form));
  const askFirst = (event) => {
    if (isEdited && !confirm("Your changes are not saved yet. Leave them?")) event.preventDefault();
  };
  for (const link of document.querySelectorAll(".row-pages a")) link.addEventListener("click", askFirst);
  document.querySelector("#find-rows")?.addEventListener("submit", askFirst);
}
