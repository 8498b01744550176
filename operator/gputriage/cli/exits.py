"""How a command ends."""

from enum import IntEnum


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    NO_ANSWER = 3


class CommandError(Exception):
    """A fault that the user can fix. It is printed as one line, with no traceback."""

    def __init__(self, message: str, code: ExitCode = ExitCode.BAD_INPUT) -> None:
        super().__init__(message)
        self.code = code
