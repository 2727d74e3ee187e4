"""Making a recovery key, as an admin does."""

from screening.backups import managing


def make_key(admin):
    key, _ = managing.offer_key()
    managing.adopt_key(admin, key)
    return key


def type_key_back(page):
    """From the key's sheet, in Chromium."""
    key = page.locator("#key").inner_text()
    page.get_by_role("link", name="Next: type it back").click()
    page.get_by_label("Recovery key").fill(key.lower())
    page.get_by_role("button", name="Check the key").click()
    page.get_by_text("That is right.").wait_for()
