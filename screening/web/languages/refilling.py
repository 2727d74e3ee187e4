"""Puts what was typed back into a page's form, after the switch has changed its language."""

from django.http import QueryDict


def refill(page: str, form_id: str, typed: QueryDict) -> str:
    """Hidden versions are put back too, so that a colleague's change in the meantime is still noticed."""
    from lxml import html

    document = html.document_fromstring(page)
    for field in document.xpath(
        "//form[@id=$id]//*[self::input or self::textarea or self::select]", id=form_id
    ):
        kind, values = field.get("type"), [_printable(each) for each in typed.getlist(field.name or "")]
        if kind in ("checkbox", "radio"):
            field.checked = field.get("value", "on") in values
        elif field.tag == "select":
            for option in field.iter("option"):
                option.attrib.pop("selected", None)
                if option.get("value") in values:
                    option.set("selected", "")
        elif len(values) == 1 and kind not in ("password", "file") and field.name != "csrfmiddlewaretoken":
            # A browser drops the first line break of a text area.
            field.value = "\n" * (field.tag == "textarea") + values[0]
    return str(html.tostring(document, encoding="unicode", doctype="<!doctype html>"))


def _printable(text: str) -> str:
    """Without the characters that HTML cannot hold."""
    return "".join(each for each in text if (each >= " " or each in "\t\n") and each not in "\ufffe\uffff")
