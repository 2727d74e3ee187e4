"""Blank forms to print, and typing in what comes back."""
