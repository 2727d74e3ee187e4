"""Shaping a stored report for the pages. No figure is worked out here from a child's record."""
