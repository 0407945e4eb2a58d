"""Files on their way to becoming a data set: how far they got, and what stopped them."""

import threading
from dataclasses import dataclass, field, replace

from rocauc_core.errors import InputError
from rocauc_core.exports.settings_file import fit_to
from rocauc_core.ingest.combine import combine
from rocauc_core.ingest.dataset import Dataset, interpret
from rocauc_core.ingest.limits import MB
from rocauc_core.ingest.readers.files import File, open_tables
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Columns, Layout, Settings

# Large files are read one at a time, so that each memory check sees what the one before has taken.
_LARGE, _one_at_a_time = 16 * MB, threading.Lock()


@dataclass(frozen=True, eq=False)
class Intake:
    files: tuple[File, ...]
    layouts: tuple[Layout, ...]
    columns: Columns = field(default_factory=Columns)
    settings: Settings = field(default_factory=Settings)
    must_fit: bool = False  # the choices come from a settings file
    is_confirmed: bool = False  # the user need not be asked about suggestions
    is_new: bool = False  # just uploaded, and not yet touched on the Data page
    tables: tuple[Table, ...] = ()
    table: Table | None = None
    dataset: Dataset | None = None
    error: InputError | None = None

    @property
    def is_read(self) -> bool:
        return bool(self.dataset or self.error)

    def with_columns(self, columns: Columns) -> "Intake":
        same_join = (columns.combine, columns.ids) == (self.columns.combine, self.columns.ids)
        return replace(
            self,
            columns=columns,
            must_fit=False,
            is_new=False,
            table=self.table if same_join else None,
            dataset=None,
            error=None,
        )

    def with_files(self, files: tuple[File, ...], layouts: tuple[Layout, ...]) -> "Intake":
        """Other cells may mean other columns, so those are suggested anew."""
        kept = Columns(decimal=self.columns.decimal, combine=self.columns.combine)
        return Intake(files, layouts, kept, is_confirmed=self.is_confirmed)

    def read(self) -> "Intake":
        if sum(len(file.data) for file in self.files) < _LARGE:
            return self._read()
        with _one_at_a_time:
            return self._read()

    def _read(self) -> "Intake":
        done = self
        try:
            done = replace(done, tables=done.tables or tuple(open_tables(done.files, done.layouts)))
            table = done.table or combine(done.tables, done.columns)
            done = replace(done, table=table)
            if done.must_fit:
                done = replace(done, settings=fit_to(table, done.columns, done.settings))
            return replace(done, dataset=interpret(table, done.columns, done.files))
        except InputError as error:
            error.__cause__ = error.__context__ = None  # their frames would keep large arrays alive
            return replace(done, error=error.with_traceback(None))
