"""Every table, in a module for each area. Importing them here is how Django finds them."""

# ruff: noqa: F401
from screening.models import (
    accounts,
    api,
    audit,
    cases,
    checklists,
    comparison,
    consent,
    full_form,
    goals,
    health,
    jobs,
    mail,
    meetings,
    places,
    privacy,
    progress,
    rosters,
    schools,
    second_look,
    support,
    sync,
    totals,
    training,
    windows,
)
