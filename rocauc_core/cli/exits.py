"""How the command ends. Status 1 means that a model failed the gate, and nothing else."""

import os
import re
import sys
import traceback
from typing import Any

import click

from rocauc_core.errors import InputError

GATE_FAILED, REFUSED, BROKEN = 1, 2, 3
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports these signals


def for_terminal(text: str) -> str:
    """A terminal would obey the control codes in a user's cells."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def say(message: str) -> None:
    click.echo(for_terminal(message), err=True)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (SystemExit, click.UsageError, click.exceptions.Exit):
            raise
        except InputError as error:
            options = ", ".join(f"--{name.replace('_', '-')}" for name in error.options)
            say(f"rocauc: {error}" + (f" [{options}]" if options else ""))
            sys.exit(REFUSED)
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_PIPE_CLOSED)
        except OSError as error:
            say(f"rocauc: {error}")
            sys.exit(REFUSED)
        except (KeyboardInterrupt, click.Abort):
            sys.exit(_INTERRUPTED)
        except BaseException:  # a panic in Polars is no `Exception`
            say(f"{traceback.format_exc()}rocauc: This is a fault in rocauc, not a verdict on the model.")
            sys.exit(BROKEN)
