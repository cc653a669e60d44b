"""The `xl-logit` command. Each command imports what it needs, so that --help stays quick."""

import atexit
import gc
import io
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from xl_logit.cli_options import with_options
from xl_logit.errors import LogitError, OptionError
from xl_logit.hosts import commands as addin
from xl_logit.options import Options, Reading, Scaling, Stakes
from xl_logit.output import check_destination, free_name, new_file, user_path

if TYPE_CHECKING:
    from xl_logit.api import Model
    from xl_logit.reading.table import Table

app = typer.Typer(
    help="Logistic regression for people who live in Excel.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(addin.app, name="addin")

Data = Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx, xlsm, xls, xlsb or ods file.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="The .xlsx to write. Default: a free name."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"xl-logit {version('xl-logit')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
@with_options
def fit(
    data: Data,
    options: Options,
    stakes: Stakes,
    scaling: Scaling | None,
    as_json: AsJson = False,
) -> None:
    """Fit a model and print what it shows."""
    import json

    from xl_logit.explain.record import record
    from xl_logit.explain.summary import summary

    model = _fitted(data, options)
    with _progress("Testing and cross-validating"):
        if as_json:
            text = json.dumps(record(model, stakes, scaling), indent=2)
        else:
            text = summary(model, stakes, _width(), scaling)
    print(text)


@app.command()
@with_options
def screen(data: Data, options: Options, as_json: AsJson = False) -> None:
    """Rank the columns, each taken alone, with their event rates."""
    import json

    from xl_logit.explain.screening import screening_record, screening_text
    from xl_logit.model.screening import screen_table

    table = _read(data, options)
    with _progress(f"Screening {len(table.columns):,} columns"):
        found = screen_table(table, options)
    print(
        json.dumps(screening_record(found), indent=2)
        if as_json
        else screening_text(found, _width())
    )


@app.command()
@with_options
def compare(
    data: Data,
    options: Options,
    models: Annotated[
        list[str] | None, typer.Argument(help="Kinds of model, or formulas. Default: every kind.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare models on the same rows and folds, and say which to prefer."""
    import json

    from xl_logit.api import compare_with
    from xl_logit.explain.comparison import comparison_record, comparison_text

    with _progress("Fitting and cross-validating each model"):
        found = compare_with(data, options, models or ())
        if as_json:
            text = json.dumps(comparison_record(found), indent=2)
        else:
            text = comparison_text(found, _width())
    print(text)


@app.command()
@with_options
def report(
    data: Data,
    options: Options,
    stakes: Stakes,
    scaling: Scaling | None,
    output: Output = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Other columns to copy, such as an ID.")
    ] = None,
    no_rows: Annotated[
        bool, typer.Option("--no-rows", help="Hold only counts, and no row's values.")
    ] = False,
    force: Force = False,
) -> None:
    """Fit a model and write a live report workbook."""
    from xl_logit.explain.anonymous import explain_changes
    from xl_logit.explain.campaign import campaign_sentences
    from xl_logit.explain.notes import notes, overview
    from xl_logit.explain.quality import explain_validation
    from xl_logit.model.anonymous import AnonymousFindings
    from xl_logit.model.campaign import Campaign
    from xl_logit.workbooks.report.build import write_report

    with _destination(output, f"{data.stem}_report", force, [data]) as path:
        fitted = _fitted(data, options)
        with _progress("Testing, cross-validating and writing the report"):
            model = AnonymousFindings(fitted) if no_rows else fitted
            given = vars(stakes) | (vars(scaling) if scaling else {})
            write_report(model, path, keep=keep or (), force=force, **given)
    said = [overview(model), explain_validation(model)]
    said += campaign_sentences(Campaign.of(model, stakes))
    said += explain_changes(model) if isinstance(model, AnonymousFindings) else []
    _finish(path, [*said, *(note.text for note in notes(model))])


@app.command()
@with_options
def score(
    report: Annotated[Path, typer.Argument(help="A report written by `xl-logit report`.")],
    new_data: Data,
    stakes: Stakes,
    reading: Reading,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The .xlsx or .csv to write. Default: a free name.",
        ),
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE|COL", help="The date to count days up to.")
    ] = None,
    accept_drift: Annotated[
        bool, typer.Option("--accept-drift", help="Go on if a column is blank or in other units.")
    ] = False,
    force: Force = False,
) -> None:
    """Score new rows with a report's model. Its saved threshold and campaign are the defaults."""
    from xl_logit.csv_output import write_csv
    from xl_logit.explain.scoring import scored_columns, scoring_sentences
    from xl_logit.scoring import read_and_score
    from xl_logit.workbooks.report.new_scores import build_scored

    inputs = [report, new_data]
    destination = _destination(output, f"{new_data.stem}_scored", force, inputs, csv=True)
    with destination as path, _progress(f"Scoring {new_data.name}"):
        scoring = read_and_score(
            report, new_data, stakes, reading, as_of, accept_drift=accept_drift
        )
        with new_file(path, force=force, inputs=inputs) as file:
            if path.suffix.lower() == ".csv":
                write_csv(file, scored_columns(scoring))
            else:
                build_scored(scoring).write(file)
    _finish(path, scoring_sentences(scoring))


@app.command()
def export(
    report: Annotated[Path, typer.Argument(help="A report written by `xl-logit report`.")],
    to: Annotated[str, typer.Option(metavar="sql|excel", help="One SELECT, or one formula.")],
    dialect: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="postgres (default), sqlite, duckdb, spark, sqlserver, bigquery or snowflake.",
        ),
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="The table to score. Default in SQL: data.")
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE|COL", help="The date to count days up to.")
    ] = None,
) -> None:
    """Print a report's model as SQL or as an Excel formula."""
    from xl_logit.exporting.export import export

    text = export(report, to, dialect=dialect, table=table, as_of=as_of)
    if isinstance(sys.stdout, io.TextIOWrapper):  # An escaped label would be another label.
        sys.stdout.reconfigure(encoding="utf-8")
    print(text)


@app.command()
def template(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the templates.")] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Write a workbook that needs no Python."""
    from xl_logit.workbooks.templates import TEMPLATES, write_template

    if name is None:
        if output is not None:
            raise OptionError(f"Name the template to write: {', '.join(TEMPLATES)}.")
        for each in TEMPLATES.values():
            print(f"{each.name:<15}{each.description}")
        return
    with (
        _destination(output, Path(name).stem, force, []) as path,
        _progress("Writing the template"),
    ):
        write_template(name, path, force=force)
    _finish(path, [])


def _read(data: Path, options: Options) -> "Table":
    from xl_logit.data.selection import outcome_name
    from xl_logit.reading.sources import read_table

    with _progress(f"Reading {data.name}"):
        return read_table(data, [outcome_name(options)], options)


def _fitted(data: Path, options: Options) -> "Model":
    from xl_logit.api import fit_with

    table = _read(data, options)
    with _progress(f"Fitting {len(table):,} rows"):
        return fit_with(table, options)


@contextmanager
def _destination(
    output: Path | None, stem: str, force: bool, inputs: list[Path], *, csv: bool = False
) -> Iterator[Path]:
    with nullcontext(user_path(output)) if output else free_name(Path(f"{stem}.xlsx")) as path:
        check_destination(path, force=force, inputs=inputs)
        if csv and path.suffix.lower() not in (".xlsx", ".csv"):
            raise OptionError(f"The name '{path}' must end in .xlsx or .csv.")
        if not csv and path.suffix.lower() != ".xlsx":
            raise OptionError(f"The output is an Excel workbook, so '{path}' must end in .xlsx.")
        yield path


def _finish(path: Path, sentences: list[str]) -> None:
    from xl_logit.explain.layout import bullets

    print(*bullets(sentences, _width()), f"Wrote {path}", sep="\n")


def _width() -> int:
    return min(shutil.get_terminal_size((101, 24)).columns - 1, 100)


@contextmanager
def _progress(doing: str) -> Iterator[None]:
    """A spinner with the time taken, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn("line"),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        progress.add_task(doing, total=None)
        yield


def main() -> None:
    # A Windows pipe or old console cannot show every label, which must not stop the run.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Read when numpy loads. We share the work among the cores ourselves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # As an exit, being told to stop removes any file that is half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # The libraries make many objects and no garbage, so sweeping them is wasted, at the end too.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        try:
            app(prog_name="xl-logit")
        finally:
            sys.stdout.flush()
    except LogitError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:  # Such as a full disk behind the output.
        sys.stdout = io.StringIO()  # Or Python would fail again on what is left to print.
        sys.exit(
            f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        )
    except MemoryError:
        sys.exit("Error: There is not enough memory. Use fewer rows or columns.")
