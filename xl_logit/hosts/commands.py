"""`xl-logit addin`. Each command imports what it needs, so that --help stays quick."""

from pathlib import Path
from typing import Annotated

import typer

from xl_logit.errors import OptionError
from xl_logit.output import new_file

app = typer.Typer(help="Put the worksheet functions into Excel or Calc.", no_args_is_help=True)


@app.command()
def install() -> None:
    """Install the add-in for Excel on Windows, to run with this Python."""
    from xl_logit.hosts import install as excel

    typer.echo(excel.install())


@app.command()
def uninstall() -> None:
    """Remove the add-in from Excel."""
    from xl_logit.hosts import install as excel

    typer.echo(excel.uninstall())


@app.command()
def status() -> None:
    """Say whether the add-in is installed and up to date, and try it."""
    from xl_logit.hosts import install as excel

    typer.echo(excel.status())


@app.command()
def build(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="An .xlam for Excel, or an .oxt for Calc.")
    ],
    python: Annotated[
        str | None, typer.Option(help="The Python it is to run, if not this one.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
) -> None:
    """Write the Excel add-in or the LibreOffice Calc extension, on any system."""
    import sys

    from xl_logit.hosts import install as excel
    from xl_logit.hosts.oxt import write_oxt
    from xl_logit.hosts.xlam import write_xlam

    kind = output.suffix.lower()
    if kind not in (".xlam", ".oxt"):
        raise OptionError(f"'{output}' must end in .xlam, for Excel, or .oxt, for Calc.")
    with new_file(output, force=force) as file:
        if kind == ".oxt":
            runs = python or sys.executable
            write_oxt(file, runs)
        else:
            target = excel.chosen_python(python)
            runs = target.executable
            write_xlam(file, target)
    typer.echo(f"Wrote {output}\nIt runs {runs}, which must have xl-logit installed.")
