const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  defaultModelRendering: "model",
  defaultModelExpandDepth: 2,
  defaultModelsExpandDepth: -1,
  // No "Try it out": it would act on real records, with made-up values.
  supportedSubmitMethods: [],
});

// Swagger UI gives these buttons an arrow and no name.
new MutationObserver(() => {
  for (const button of reference.querySelectorAll(".model-box-control")) {
    button.ariaLabel = button.textContent.trim() ? null : "Details";
  }
}).observe(reference, { childList: true, subtree: true });
