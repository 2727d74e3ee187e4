class Refused(Exception):
    """The request was understood and nothing was changed. The message is for the user, and names no child."""


class Stale(Refused):
    """Someone else got there first. Sending the change again with `version` goes ahead regardless."""

    def __init__(self, message: str, version: int) -> None:
        super().__init__(message)
        self.version = version
