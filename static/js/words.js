// The scripts' share of the catalogues, which the page carries. British English needs none.
const catalogue = JSON.parse(document.getElementById("words")?.textContent ?? "{}");
const plurals = new Intl.PluralRules(document.documentElement.lang);
// The order in which gettext keeps plural forms.
const FORMS = ["zero", "one", "two", "few", "many", "other"].filter((form) =>
  plurals.resolvedOptions().pluralCategories.includes(form),
);

const filled = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name]);

export const gettext = (english, values) => filled(catalogue[english] ?? english, values);

export function ngettext(one, several, count, values) {
  const forms = catalogue[one] ?? [one, several];
  return filled(forms[FORMS.indexOf(plurals.select(count))] ?? forms.at(-1), { count, ...values });
}
