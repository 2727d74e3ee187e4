"""Answering for a child's record: handing it over, holding it, merging it with its double and erasing it."""
