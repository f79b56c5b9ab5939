"""The errors that a user can mend. Each message is one line that names the cause."""

import os
import sys
from collections.abc import Callable


class HmsError(Exception):
    """The base of every error that this project raises on purpose."""


class TextError(HmsError):
    """A problem's text cannot be read."""


class ExpressionError(HmsError):
    """An equation cannot be read, or an expression has no value."""


class ParserError(HmsError):
    """A dependency parser is missing, or cannot parse a clause."""


class DataError(HmsError):
    """A data file is missing or is not what it should be."""


class StorageError(HmsError):
    """A stored model, cache or run is damaged, in use, or from a later release."""


class SettingError(HmsError):
    """A setting is unknown, is out of range, or asks for what this machine lacks."""


def run_command(command: Callable[[], None], resumable: bool = True) -> None:
    """Run a command-line program so that a failure ends in one line and a non-zero status."""
    try:
        command()
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except HmsError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except MemoryError:
        sys.exit("error: there is not enough memory")
    except KeyboardInterrupt:
        print("\nInterrupted." + " The same command carries on from what was saved." * resumable, file=sys.stderr)
        sys.exit(130)
