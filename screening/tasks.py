"""Celery finds the app's tasks here; each is defined in the sub-package that it belongs to."""

# ruff: noqa: F401
import screening.accounts.tasks
import screening.api.tasks
import screening.casework.tasks
import screening.checklists.tasks
import screening.health.tasks
import screening.imports.rosters.tasks
import screening.imports.sync.tasks
import screening.jobs.tasks
import screening.mail.tasks
import screening.privacy.tasks
import screening.totals.tasks
import screening.training.tasks
import screening.windows.tasks
