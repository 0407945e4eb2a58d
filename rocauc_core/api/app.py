"""The app, started from Python."""

import atexit
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File
from rocauc_core.launch import launch

_HOST = "127.0.0.1"


@dataclass(frozen=True, repr=False)
class App:
    """A running app. Only its `url` opens the data."""

    url: str
    _process: "subprocess.Popen[bytes]"

    def stop(self) -> None:
        """End the server."""
        self._process.terminate()
        self._process.wait()

    def _at_exit(self) -> None:
        if self._process.poll() is None and not hasattr(sys, "ps1"):  # a script, whose user has yet to look
            print(f"rocauc is running at {self.url}  (Ctrl+C stops it)", file=sys.stderr)
            with suppress(KeyboardInterrupt):
                self._process.wait()
        self.stop()

    def __repr__(self) -> str:
        return self.url

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.url)}" target="_blank">{escape(self.url)}</a>'


def start(files: tuple[File, ...], settings: bytes, port: int | None, *, browser: bool) -> App:
    with socket.create_server((_HOST, port or 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory(prefix="rocauc-") as folder:
        paths = [
            _on_disk(file, Path(folder, str(number)))
            for number, file in enumerate((*files, File("settings.json", settings)))
        ]
        plan = launch(paths, _HOST, port, browser=browser, parent=os.getpid())
        # In a session of its own, or interrupting a notebook's cell would stop it.
        process = subprocess.Popen(
            plan.command, env=plan.environment, stdout=subprocess.DEVNULL, start_new_session=True
        )
        while not _answers(port):
            if process.poll() is not None:
                raise InputError(_("The app could not be started. Its messages are on standard error."))
            time.sleep(0.05)
    app = App(plan.url, process)
    atexit.register(app._at_exit)
    return app


def _on_disk(file: File, folder: Path) -> Path:
    """A copy, since the file that was reviewed may be gone by now."""
    folder.mkdir()
    if table := file.table:
        table.cells.rename(lambda number: table.columns[int(number)]).sink_parquet(folder / file.name)
    else:
        (folder / file.name).write_bytes(file.data)
    return folder / file.name


def _answers(port: int) -> bool:
    """The port is open before the files are read, but no request is answered."""
    connection = HTTPConnection(_HOST, port)
    try:
        connection.request("HEAD", "/")
        return bool(connection.getresponse())
    except OSError:
        return False
    finally:
        connection.close()
