"""Rosters: read a file (`reading`), compare it with the school (`planning`), then apply the plan."""
