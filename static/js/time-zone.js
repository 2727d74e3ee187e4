// Offers this browser's time zone in a list that nobody has chosen from yet.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

// A browser may know a zone by an older name, such as Asia/Calcutta for Asia/Kolkata.
function isBrowsersZone({ value }) {
  try {
    return Intl.DateTimeFormat("en", { timeZone: value }).resolvedOptions().timeZone === zone;
  } catch {
    return false;
  }
}

for (const list of document.querySelectorAll("select[data-offer-zone]")) {
  const options = [...list.options];
  const offered = options.find(({ value }) => value === zone) ?? options.find(isBrowsersZone);
  if (offered) offered.selected = true;
}
