"""What a counsellor does after a flag: cases, the second look and support."""
