from screening.access.scope import visible_checklists as checklists

__all__ = ["checklists"]
