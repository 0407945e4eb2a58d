"""Output files are written whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    for number, path in enumerate(outputs):
        if any(_is_same_file(path, other) for other in inputs):
            raise InputError(_("The output would overwrite the input file {name}.", name=quoted(path.name)))
        if any(_is_same_file(path, other) for other in outputs[:number]):
            raise InputError(_("Two outputs would be written to the same file, {name}.", name=quoted(path.name)))


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.is_file() and first.samefile(second)
    return first.resolve() == second.resolve()


def write_whole(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device, which cannot be replaced
        path.write_bytes(content)
        return
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".rocauc-{secrets.token_hex(8)}")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(
            _("{name} could not be written: {cause}", name=quoted(str(path)), cause=error.strerror)
        ) from error
    finally:
        partial.unlink(missing_ok=True)
