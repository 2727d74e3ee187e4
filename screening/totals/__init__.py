"""A window in totals, from screened to referred: true for counsellors, fixed and blurred for leaders."""
