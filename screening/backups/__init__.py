"""What an admin decides about backups: the recovery key and the second folder. config/backup makes them."""
