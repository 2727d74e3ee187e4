"""Whether a plan is working: ratings of its goals, and what they show."""
