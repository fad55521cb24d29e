"""The ``topicloom`` command. Libraries load inside each command, so that --help is instant."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence

from twcore.cli import figures, fitting, opening, sharing, tables
from twcore.cli.messages import say
from twcore.errors import TopicloomError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except TopicloomError as error:
        say(f"topicloom: {error}")
        return 1
    except MemoryError as error:
        say(f"topicloom: This takes more memory than there is. {error}".strip())
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="topicloom", description="Understand a topic model.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (opening, fitting, tables, figures, sharing):
        module.add_commands(commands)
    return parser
