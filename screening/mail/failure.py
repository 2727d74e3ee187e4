from screening.models.mail_faults import Fault


class Failure(Exception):
    """`reply` is the server's own, or as much of it as may be stored."""

    def __init__(self, fault: Fault, reply: str = "") -> None:
        super().__init__(fault.value)
        self.fault, self.reply = fault, reply
