"""The admin's pages for backups. None of them gives a backup out: it holds what an admin may not see."""
