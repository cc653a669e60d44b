"""`xl_logit` exports `export`."""

import os

from xl_logit.api import Model, Text
from xl_logit.errors import OptionError
from xl_logit.exporting.as_of import until_of
from xl_logit.exporting.excel.formula import formula_for
from xl_logit.exporting.sql.dialects import database_named
from xl_logit.model.card import Card
from xl_logit.model.card_figures import Scorecard
from xl_logit.options import check_choice
from xl_logit.output import user_path
from xl_logit.terms.equation import Equation
from xl_logit.workbooks.report.saved import read_report


def export(
    report: str | os.PathLike[str] | Model,
    to: str = "sql",
    *,
    dialect: str | None = None,
    table: str | None = None,
    as_of: object = None,
) -> str:
    """A report's model, or a fitted one, as one SELECT over `table` or one Excel formula.

    `to` is "sql" or "excel". A model that counts days needs `as_of`: a date, or a column of them.
    """
    check_choice("to", to, ("sql", "excel"))
    if to == "excel" and dialect is not None:
        raise OptionError("An Excel formula has no dialect. Leave it out (--dialect).")
    database = database_named("postgres" if dialect is None else dialect)
    equation, card = _model_of(report)
    until = until_of(equation, as_of)
    if to == "excel":
        return Text(formula_for(equation, table, until))
    from xl_logit.exporting.sql.select import select_for  # Only this needs sqlglot.

    return Text(
        select_for(equation, card, database, "data" if table is None else str(table), until)
    )


def _model_of(report: str | os.PathLike[str] | Model) -> tuple[Equation, Card | None]:
    if isinstance(report, Model):
        scorecard = Scorecard.of(report, None)
        return report.equation, scorecard.card if scorecard else None
    stored, _ = read_report(user_path(report))
    return stored.equation, stored.card
