"""The files that the server was started with."""

import secrets
import signal
import threading
import webbrowser
from functools import cache
from pathlib import Path

import psutil

from rocauc_core.ingest.readers.files import File
from rocauc_core.launch import Handover


@cache
def files() -> list[File]:
    return [File(path.name, path.read_bytes()) for path in map(Path, Handover.received().files)]


def files_for(token: str) -> list[File]:
    return files() if secrets.compare_digest(token.encode(), Handover.received().token.encode()) else []


def take_over() -> None:
    """The files are read before the first request, after which they may be deleted."""
    handover = Handover.received()
    files()
    if handover.browse:
        threading.Thread(target=webbrowser.open, args=[handover.browse], daemon=True).start()
    if handover.parent:
        threading.Thread(target=_stop_after, args=[psutil.Process(handover.parent)], daemon=True).start()


def _stop_after(parent: psutil.Process) -> None:
    parent.wait()
    signal.raise_signal(signal.SIGTERM)
