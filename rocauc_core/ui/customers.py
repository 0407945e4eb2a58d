"""What the user chose for the mailing list."""

from dataclasses import dataclass, field

from rocauc_core.errors import InputError
from rocauc_core.ingest.readers.files import File, open_table
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Columns, Layout


@dataclass(frozen=True)
class Customers:
    """Without a file, the list is drawn from the data in use. The number typed for one file goes with that file."""

    file: File | None = None
    layout: Layout = field(default_factory=Layout)
    table: Table | InputError | None = None
    columns: Columns = field(default_factory=Columns)
    top: int | None = None
    hold_out: float | None = None


def opened(file: File, layout: Layout) -> Table | InputError:
    try:
        return open_table(file, layout)
    except InputError as error:
        return error.with_traceback(None)
