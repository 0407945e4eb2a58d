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
from rocauc_core.cli.shared import FILE


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rocauc")
@click.pass_context
def main(context: click.Context) -> None:
    """Review a binary classifier. Without a command, start the app."""
    if context.invoked_subcommand is None:
        serve.main([], standalone_mode=False)  # unlike `invoke`, this reads the environment


@main.command()
@click.argument("files", nargs=-1, type=FILE)
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="STREAMLIT_SERVER_ADDRESS",
    show_default=True,
    help="The address to listen on.",
)
@click.option("--port", default=8501, envvar="STREAMLIT_SERVER_PORT", show_default=True, type=click.IntRange(1, 65535))
@click.option("--no-browser", is_flag=True, envvar="STREAMLIT_SERVER_HEADLESS", help="Do not open a browser.")
def serve(files: tuple[Path, ...], host: str, port: int, no_browser: bool) -> None:
    """Start the app. With FILES, data or settings, it prints a private link that opens on them."""
    from rocauc_core.launch import launch

    has_screen = sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    plan = launch(files, host, port, browser=has_screen and not no_browser)
    click.echo(f"rocauc is starting at {plan.url}  (Ctrl+C stops it)")
    if sys.platform == "win32":
        sys.exit(subprocess.call(plan.command, env=plan.environment))
    os.execve(sys.executable, plan.command, plan.environment)  # so that a container's stop signal reaches the server


@main.command()
def backup() -> None:
    """Write the saved reviews to standard output as a tar, while the app runs or not."""
    from rocauc_core.store.database import back_up

    if sys.stdout.isatty():
        raise click.UsageError("Send it to a file: rocauc backup > reviews.tar")
    back_up(sys.stdout.buffer)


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
