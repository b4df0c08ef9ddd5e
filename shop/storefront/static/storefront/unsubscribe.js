// The click on the mail's link is the only one that it takes.
document.querySelector("#unsubscribe")?.requestSubmit();
