"""Errors that a user can act on. Each message names the cause and the remedy."""

from xl_logit.remedies import Spelling, worded


class LogitError(ValueError):
    """Base of every error that is the input's fault and not the program's.

    A remedy that names an option is given apart from the cause: see `xl_logit.remedies`.
    """

    def __init__(self, cause: str = "", remedy: str = "") -> None:
        super().__init__(worded(cause, remedy))
        self.cause, self.remedy = cause, remedy

    def worded(self, spelling: Spelling) -> str:
        return worded(self.cause, self.remedy, spelling)


class DataError(LogitError):
    """A file, column or cell cannot be used as it is."""


class BrokenFeedError(DataError):
    """A column of the rows to score has gone blank, or is in other units."""


class OptionError(LogitError):
    """An option, argument or formula asks for something that cannot be done."""


class EventNeededError(OptionError):
    """The outcome's values do not show which is the event. The `rarest` usually is."""

    def __init__(self, cause: str = "", remedy: str = "", rarest: str = "") -> None:
        super().__init__(cause, remedy)
        self.rarest = rarest


class SeveralOutcomesError(EventNeededError, DataError):
    """The outcome has a few values, where it needs two or an event."""


class FitError(LogitError):
    """The data is readable, but gives no trustworthy estimates."""


class NoConvergenceError(FitError):
    """A search for the best fit did not end at one."""

    def __init__(self) -> None:
        super().__init__(
            "The fit did not converge, so there are no estimates to show. Look for wild values "
            "and for predictors that nearly repeat each other, or use fewer terms."
        )


class LimitError(LogitError):
    """The input is past one of the limits in `xl_logit.limits`."""
