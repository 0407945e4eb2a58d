"""What the app agrees to read. An operator sets each limit with an environment variable."""

import os
import re
from decimal import Decimal
from enum import Enum

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _

MB = 2**20

_AMOUNT = re.compile(r"(?P<number>\d{1,15}(?:\.\d+)?(?:e\+?\d{1,2})?) ?(?:(?P<unit>[mgt])i?b?)?")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")
_MB_IN = {None: 1, "m": 1, "g": 2**10, "t": 2**20}


class Limit(Enum):
    UPLOAD_MB = 1024
    UNPACKED_MB = 4096
    ROWS = 50_000_000
    COLUMNS = 2000
    SHEET_CELLS = 10_000_000

    @property
    def most(self) -> int:
        chosen = from_environment(f"ROCAUC_MAX_{self.name}")
        return self.value if chosen is None else chosen

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.refusal()

    def refusal(self) -> InputError:
        most = f"{self.most:,}"
        return InputError(
            {
                Limit.UPLOAD_MB: _("The file is larger than the limit of {most} MB.", most=most),
                Limit.UNPACKED_MB: _("Unpacked, the file is larger than the limit of {most} MB.", most=most),
                Limit.ROWS: _("The file has more rows than the limit of {most}.", most=most),
                Limit.COLUMNS: _("The file has more columns than the limit of {most}.", most=most),
                Limit.SHEET_CELLS: _(
                    "The sheet is larger than the limit of {most} cells, counted from A1 to its furthest cell. "
                    "Delete stray cells, or save it as CSV.",
                    most=most,
                ),
            }[self]
        )


def most_memory_mb() -> int | None:
    return from_environment("ROCAUC_MAX_MEMORY_MB")


def check_environment() -> None:
    """Refuse a limit that cannot be understood now, rather than at some visitor's upload."""
    for limit in Limit:
        from_environment(f"ROCAUC_MAX_{limit.name}")
    most_memory_mb()


def from_environment(variable: str) -> int | None:
    """A whole number, which may be written `1e6` or `1,000,000` and, if it is a size, `4G`."""
    if not (text := os.environ.get(variable, "").strip()):
        return None
    is_size = variable.endswith("_MB")
    found = _AMOUNT.fullmatch(_THOUSANDS_MARK.sub("", text.lower()))
    # A bare 1.000 may be a thousand.
    if found and (is_size if found["unit"] else not re.fullmatch(r"\d+\.\d{3}", text)):
        amount = Decimal(found["number"]) * _MB_IN[found["unit"]]
        if found["unit"] or amount == int(amount):
            return int(amount)
    about = {"variable": variable, "value": quoted(text)}
    if is_size:
        raise InputError(_("{variable} is {value}. Set it to a whole number of MB, or to a size such as 4G.", **about))
    raise InputError(_("{variable} is {value}. Set it to a whole number, such as 1000000.", **about))
