"""Starting the server, with or without data to open on."""

import os
import secrets
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rocauc_core.hosting import check_hosting
from rocauc_core.ingest.limits import MB, Limit

_VARIABLE = "ROCAUC_HANDOVER"


@dataclass(frozen=True)
class Handover:
    """Files for whoever has the token. Others who reach the port must not see them."""

    files: tuple[str, ...] = ()
    token: str = ""
    browse: str | None = None  # an address to open in a browser
    parent: int | None = None  # a process that the server must not outlive

    @classmethod
    def received(cls) -> "Handover":
        return msgspec.json.decode(os.environ.get(_VARIABLE, "{}"), type=cls)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: dict[str, str]
    url: str


def launch(files: Sequence[Path], host: str, port: int, *, browser: bool, parent: int | None = None) -> Launch:
    check_hosting()
    for path in files:
        Limit.UPLOAD_MB.check(path.stat().st_size / MB)
    token, base = secrets.token_urlsafe(32), os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    url = f"http://{'localhost' if host == '0.0.0.0' else host}:{port}/{base}".rstrip("/") + f"/?open={token}" * bool(
        files
    )
    handover = Handover(tuple(str(path.absolute()) for path in files), token, url if browser else None, parent)
    package = Path(__file__).parent
    app = next(path for path in (package / "_app" / "app.py", package.parent / "app.py") if path.exists())
    upload_mb = os.environ.get("STREAMLIT_SERVER_MAX_UPLOAD_SIZE") or Limit.UPLOAD_MB.most
    options = {"address": host, "port": port, "maxUploadSize": upload_mb, "headless": "true"}
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app)]
    command += [f"--server.{name}={value}" for name, value in options.items()]
    return Launch(command, os.environ | {_VARIABLE: msgspec.json.encode(handover).decode()}, url)
