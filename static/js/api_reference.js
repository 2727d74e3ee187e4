const reference = document.getElementById("reference");

// An example's ids are made up, so outside the demo "Try it out" is only for what changes nothing.
const mayTry = (_original, system) => (_state, path, method) =>
  "demo" in reference.dataset || !system.specSelectors.specJson().getIn(["paths", path, method, "x-changes"]);

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  defaultModelExpandDepth: 2,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  plugins: [{ statePlugins: { spec: { wrapSelectors: { allowTryItOutFor: mayTry } } } }],
});

// Swagger UI leaves these without a name, and its scrolling text out of a keyboard's reach.
const NAMES = { ".close-modal": "Close", ".copy-to-clipboard button": "Copy", ".body-param__text": "Request body" };
new MutationObserver(() => {
  for (const button of reference.querySelectorAll(".model-box-control")) {
    button.ariaLabel = button.textContent.trim() ? null : "Details";
  }
  for (const [selector, name] of Object.entries(NAMES)) {
    for (const control of reference.querySelectorAll(selector)) control.ariaLabel = name;
  }
  // It names "Authorize" and "Logout" in other words, so that someone who says what they see gets nothing.
  for (const button of reference.querySelectorAll(".modal-btn")) button.ariaLabel = null;
  for (const text of reference.querySelectorAll("pre")) text.tabIndex = 0;
}).observe(reference, { childList: true, subtree: true });
