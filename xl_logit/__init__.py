"""Logistic regression for people who live in Excel."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xl_logit.errors import LogitError

if TYPE_CHECKING:
    from xl_logit.api import Model, compare, fit, screen
    from xl_logit.evaluation import auc, auc_ci, compare_aucs, confusion, evaluate
    from xl_logit.exporting.export import export
    from xl_logit.scoring import score
    from xl_logit.workbooks.report.build import write_report

__all__ = [
    "LogitError",
    "Model",
    "auc",
    "auc_ci",
    "compare",
    "compare_aucs",
    "confusion",
    "evaluate",
    "export",
    "fit",
    "score",
    "screen",
    "write_report",
]

_HOMES = {
    "Model": "api",
    "compare": "api",
    "export": "exporting.export",
    "fit": "api",
    "screen": "api",
    "score": "scoring",
    "write_report": "workbooks.report.build",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `xl-logit --help` does not wait for pandas."""
    if name not in __all__:
        raise AttributeError(f"module 'xl_logit' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"xl_logit.{_HOMES.get(name, 'evaluation')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
