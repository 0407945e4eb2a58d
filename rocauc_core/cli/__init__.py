"""The `rocauc` command. Heavy modules are imported by the subcommand that needs them."""

import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import click

from rocauc_core import __version__
from rocauc_core.cli.exits import Commands
from rocauc_core.cli.report import report
from rocauc_core.cli.select import select


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rocauc")
@click.pass_context
def main(context: click.Context) -> None:
    """Review a binary classifier. Without a command, start the app."""
    if context.invoked_subcommand is None:
        serve.main([], standalone_mode=False)  # unlike `invoke`, this reads the environment


@main.command()
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="STREAMLIT_SERVER_ADDRESS",
    show_default=True,
    help="The address to listen on.",
)
@click.option("--port", default=8501, envvar="STREAMLIT_SERVER_PORT", show_default=True, type=click.IntRange(1, 65535))
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, no_browser: bool) -> None:
    """Start the app."""
    from rocauc_core.ingest.limits import Limit, check_environment

    check_environment()
    upload_mb = os.environ.get("STREAMLIT_SERVER_MAX_UPLOAD_SIZE") or Limit.UPLOAD_MB.most
    package = Path(__file__).parents[1]
    app = next(path for path in (package / "_app" / "app.py", package.parent / "app.py") if path.exists())
    options = {"address": host, "port": port, "maxUploadSize": upload_mb} | ({"headless": "true"} if no_browser else {})
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        str(app),
        *(f"--server.{name}={value}" for name, value in options.items()),
    ]
    click.echo(f"rocauc is starting at http://{'localhost' if host == '0.0.0.0' else host}:{port}  (Ctrl+C stops it)")
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)  # so that a container's stop signal reaches the server


main.add_command(report)
main.add_command(select)


def run() -> None:
    """The program's entry. It makes few cycles and soon ends, so searching for them would only slow it."""
    gc.disable()
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # so that partial files are removed
    try:
        main()
    finally:
        gc.freeze()
