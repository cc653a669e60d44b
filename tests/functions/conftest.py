import pytest

from tests.support.windows_xlwings import MISSING, as_sent, windows_xlwings
from xl_logit.udfs import FUNCTIONS


@pytest.fixture(scope="module")
def windows():
    with windows_xlwings() as pipeline:
        yield pipeline


@pytest.fixture(scope="module")
def excel(windows):
    """Calls a function through xlwings' Windows converters. Results come back as rows."""

    def call(name, *arguments):
        left_out = [MISSING] * (len(FUNCTIONS[name].arguments) - len(arguments))
        return windows.udfs.call_udf("xl_logit.udfs", name, [*map(as_sent, arguments), *left_out])

    return call
