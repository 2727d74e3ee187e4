"""Sign-in, roles and repeated forms, for every page."""
