"""The language of each page, and the switch."""
