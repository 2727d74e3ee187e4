"""Fetching the roster each night from a OneRoster REST service, and applying it as a bundle."""
