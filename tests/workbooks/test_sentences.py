import pytest

from tests.support.engines import each_engine, recalculate
from xl_logit.explain.slots import fill
from xl_logit.workbooks.kit import Book, Formula
from xl_logit.workbooks.sentences import live

TEMPLATE = "{name} has {count:.0f} cases ({share:.1%})."
NAME = 'a "{count}" & more'
EXPECTED = 'a "{count}" & more has 1,235 cases (6.3%).'


def test_python_fills_a_template_and_rounds_halves_as_a_sheet_does():
    assert fill(TEMPLATE, name=NAME, count=1234.5, share=0.0625) == EXPECTED


@each_engine
def test_a_formula_fills_a_template_with_the_same_words(tmp_path, engine):
    words = live(
        TEMPLATE, name=NAME, count=Formula("2469/2", 1234.5), share=Formula("1/16", 0.0625)
    )
    book = Book("Words")
    book.sheet("Words").put(1, 1, words, name="words")
    book.save(tmp_path / "words.xlsx")
    assert words.value == recalculate(tmp_path / "words.xlsx", engine)["words"] == EXPECTED


def test_a_slot_left_unfilled_is_an_error():
    with pytest.raises(KeyError, match="share"):
        live(TEMPLATE, name=NAME, count=Formula("1", 1))
