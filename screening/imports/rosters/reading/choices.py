from spreadsheets import TableError


class ChoiceNeeded(TableError):
    """The file is ambiguous, and a person has to set `option` before it can be read."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option
