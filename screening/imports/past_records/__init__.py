"""Checklists and outcomes from before the school used this product, and the export of results."""
