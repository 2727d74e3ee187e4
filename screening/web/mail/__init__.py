"""The admin's pages for setting email up, and for seeing what waits and what failed."""
