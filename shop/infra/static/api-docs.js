const docs = document.querySelector("#docs");

SwaggerUIBundle({
  ...JSON.parse(docs.dataset.settings),
  domNode: docs,
  requestInterceptor(request) {
    // Read each time: the reader may have signed in since, in another tab.
    request.headers["X-CSRFToken"] = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
    return request;
  },
});
