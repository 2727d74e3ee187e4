"""Parents' email addresses, and emailing them the consent link."""
