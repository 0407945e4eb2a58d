"""What the app agrees to read. An operator sets each limit with an environment variable."""

import os
from enum import Enum

from rocauc_core.errors import InputError
from rocauc_core.i18n import _

MB = 2**20


class Limit(Enum):
    UPLOAD_MB = 1024
    UNPACKED_MB = 4096
    ROWS = 50_000_000
    COLUMNS = 2000
    SHEET_CELLS = 10_000_000

    @property
    def most(self) -> int:
        return int(os.environ.get(f"ROCAUC_MAX_{self.name}") or self.value)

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
