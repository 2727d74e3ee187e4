"""Bringing in a school's rosters and past records, and exporting them."""
