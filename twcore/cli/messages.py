"""Progress and errors, on standard error."""

import sys


def say(message: str) -> None:
    # Messages quote users' files, whose control characters would command the terminal.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in message), file=sys.stderr)
