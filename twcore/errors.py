"""Errors that a user can fix. Anything else that is raised is a bug in Topicloom."""

from collections.abc import Iterable


class TopicloomError(Exception):
    """The message names the cause and what to do; it is shown without a traceback."""


class InvalidDataError(TopicloomError):
    """The parts of a model do not fit together. Every problem is listed at once."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = tuple(problems)
        lines = "".join(f"\n- {problem}" for problem in self.problems)
        super().__init__(f"The model's data do not fit together:{lines}")


class UnreadableFileError(TopicloomError):
    """A file is missing, damaged or of another format than expected."""


class MissingInputError(TopicloomError):
    """A table or figure needs something that this model was opened without."""


class AmbiguousDatesError(MissingInputError):
    """Nothing in a column of dates settles whether the day or the month comes first."""


class TopicloomWarning(UserWarning):
    """The model opened, but something about it needs the user's attention."""
