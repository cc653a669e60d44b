"""The fit itself: redundant terms are found, then Newton's method is unrolled step by step.

The design Z is standardised. With t = TANH(Zb/2), which cannot overflow, and a sign of 1 for an
event or -1 for a non-event, the gradient is Z'(sign-t)/2 and the information is Z'(1-t²)Z/4.
The information costs ten times as much, so on many rows BFGS steps go first, which need none.
"""

import numpy as np

from xl_logit.workbooks.kit import NOT_CACHED, Area, Formula, Page, styles
from xl_logit.workbooks.templates.fit.sizes import TERMS
from xl_logit.workbooks.templates.tiers import TIERS, corner, put_block
from xl_logit.workbooks.templates.workings import OverArrays, facts, matrix, table

STEPS, QUICK_STEPS = 25, 24
STEP_LENGTHS = (1, 0.5, 0.25, 0.0625, 0.004)
SETTLED = 4e-9  # The information is then as good as that at the solution.
ALL_BUT_SETTLED = 1e-6  # The step after one this small would be near 1e-12.
UNRESOLVED = 1e-9  # With 1 - R² on the earlier terms below this, standard errors lose 7 digits.
GOING, DONE, SEPARATED, FAILED, IDLE = "going", "done", "separated", "failed", "idle"


def write_fit(page: Page) -> None:
    book = page.sheet.book
    page.text("identity", styles.STRONG)
    identity = page.sheet.area(page.row, 1, TERMS, TERMS)
    for column, values in enumerate(np.eye(TERMS, dtype=int), start=1):
        page.sheet.fill(page.row, column, values)
    page.row += TERMS
    book.define("fit_identity", identity)
    # Results have fit_size rows. This pads them with zeros, where a spreadsheet would put #N/A.
    book.define("fit_padding", corner(identity, TERMS, "fit_size"))
    book.define("fit_term_ones", corner("fit_ones", "fit_size"))
    _find_redundant_terms(page)
    _take_newton_steps(page, _take_quick_steps(page))
    _write_estimates(page)


def square(page: Page, name: str, text: str) -> Area:
    return matrix(page, name, text, TERMS, TERMS)


def inverse(block: str, kept: str = "term_kept") -> str:
    """The inverse over the terms that are kept, and zeros elsewhere."""
    both = f"{kept}*TRANSPOSE({kept})"
    return f"(MINVERSE({block}*{both}+fit_identity*(1-{kept}))*{both})"


def _products(weights: str) -> str:
    """For one row on average, which keeps the entries near 1."""
    products = f"MMULT(TRANSPOSE(fit_design),fit_design*({weights}))/fit_rows_used"
    return f"MMULT(MMULT(fit_padding,{products}),TRANSPOSE(fit_padding))"


def _log_odds(estimates: str) -> str:
    return f"MMULT(fit_design,{corner(estimates, 'fit_size')})"


def _gradient(estimates: str) -> str:
    residuals = f"TRANSPOSE(row_sign-row_used*TANH({_log_odds(estimates)}/2))"
    return f"MMULT(fit_padding,TRANSPOSE(MMULT({residuals},fit_design)))/(2*fit_rows_used)"


def _loss(log_odds: str) -> str:
    return f"IFERROR(SUM(row_used*LN(1+EXP(-row_sign*{log_odds}))),1E+300)"


def _find_redundant_terms(page: Page) -> None:
    """Cholesky's factors in order, passing over a term that the earlier ones explain."""
    square(page, "fit_products", f"IF(fit_rows_to_fit=0,0,IFERROR({_products('row_used')},0))")
    page.text("Cholesky factor, then each term's unexplained share", styles.STRONG)
    sheet, top = page.sheet, page.row
    shares, kept = (sheet.area(top, TERMS + step, TERMS) for step in (1, 2))

    def earlier(term: int, count: int) -> str:
        return sheet.area(top + term, 1, 1, count).local

    for term in range(TERMS):
        for other in range(term + 1):
            rest = f"INDEX(fit_products,{term + 1},{other + 1})"
            if other:
                rest += f"-SUMPRODUCT({earlier(term, other)},{earlier(other, other)})"
            if other == term:
                sheet.put(top + term, shares.left, Formula(rest, NOT_CACHED))
            else:
                text = f"IF({kept[other].local}=1,({rest})/SQRT({shares[other].local}),0)"
                sheet.put(top + term, other + 1, Formula(text, NOT_CACHED))
        keep = Formula(f"1*({shares[term].local}>{UNRESOLVED:G})", NOT_CACHED)
        sheet.put(top + term, kept.left, keep)
    sheet.book.define("term_kept", kept)
    page.row += TERMS
    square(page, "fit_inverse_products", f"IFERROR({inverse('fit_products')},0)")
    _name_repeats(page, square(page, "fit_made_of", "MMULT(fit_products,fit_inverse_products)"))


def _name_repeats(page: Page, made_of: Area) -> None:
    """For each term that is left out, the terms that it is a sum of."""
    weights = (page.sheet.area(made_of.top, column).local for column in range(2, TERMS + 1))
    names = (
        f'IF(ABS({weight})>0.0001,", "&INDEX(term_labels,{term}),"")'
        for term, weight in enumerate(weights, start=2)
    )
    # The share of a term that its recipe misses, row by row, where Cholesky's is too coarse.
    recipe = "TRANSPOSE(INDEX(fit_identity,[@term],0)-INDEX(fit_made_of,[@term],0))"
    gaps = f"row_used*MMULT(fit_design,MMULT(TRANSPOSE(fit_padding),{recipe}))"
    sound = "OR([@term]>fit_size,fit_rows_to_fit=0,[@term_kept]=1)"
    formulas = {
        "term_repeats": f'IF({sound},"",MID({"&".join(names)},3,2000))',
        "term_leftovers": OverArrays(f"IF({sound},0,IFERROR(SQRT(SUMSQ({gaps})/fit_rows_used),1))"),
    }
    table(page, "term", TERMS, formulas)


def _band(page: Page, vectors: int) -> list[Area]:
    """Room for one step: some columns, then a square."""
    top, page.row = page.row, page.row + TERMS
    columns = [page.sheet.area(top, left, TERMS) for left in range(1, vectors + 1)]
    return [*columns, page.sheet.area(top, vectors + 1, TERMS, TERMS)]


def _take_quick_steps(page: Page) -> str:
    """Returns where Newton's method starts: where these steps end, if they were closing in."""
    sheet, rate = page.sheet, "(fit_events/fit_rows_used)"
    base = f"IF(fit_rows_to_fit=0,0,term_is_intercept*LN({rate}/(1-{rate})))"
    start = matrix(page, "fit_no_effects", base, TERMS).local
    many = f"fit_rows_to_fit>{TIERS[0].last}"
    estimates, gradient, move, _, curvature = _band(page, 4)
    put_block(sheet, estimates, start)
    put_block(sheet, gradient, f"IF({many},IFERROR({_gradient(start)},0),0)")
    put_block(sheet, curvature, f"IF({many},fit_inverse_products/{rate}/(1-{rate}),0)")
    for step in range(QUICK_STEPS + 1):
        put_block(sheet, move, f"IFERROR(MMULT({curvature.local},{gradient.local}),0)")
        if step == QUICK_STEPS:
            break
        last, slope, s, before = (a.local for a in (estimates, gradient, move, curvature))
        estimates, gradient, move, turn, curvature = _band(page, 4)
        going, y, u = f"MAX(ABS({s}))>{SETTLED / 2:G}", f"({slope}-{gradient.local})", turn.local
        sy = f"SUM({s}*{y})"
        half = f"((1+SUM({y}*{u})/{sy})*{s}/2-{u})/{sy}"
        updated = f"{before}+{half}*TRANSPOSE({s})+{s}*TRANSPOSE({half})"
        put_block(sheet, estimates, f"{last}+{s}")
        put_block(sheet, gradient, f"IF({going},IFERROR({_gradient(estimates.local)},0),0)")
        put_block(sheet, turn, f"IF({going},IFERROR(MMULT({before},{y}),0),0)")
        put_block(sheet, curvature, f"IF({going},IFERROR({updated},0),0)")
    closing = f"AND(MAX(ABS({move.local}))<0.001,MAX(ABS({estimates.local}))<15)"
    return f"IF({closing},{estimates.local},{start})"


def _take_newton_steps(page: Page, start: str) -> None:
    """Once the state is settled, a step only copies the one before."""
    sheet = page.sheet
    before = _band(page, 3)
    notes, direction, estimates, first_square = before
    put_block(sheet, notes[0], f'IF(fit_rows_to_fit=0,"{IDLE}","{GOING}")')
    put_block(sheet, notes[1], f"IF(fit_rows_to_fit=0,0,{_loss(_log_odds(estimates.local))})")
    sheet.fill(notes.top + 2, notes.left, (0,))
    sheet.fill(direction.top, direction.left, np.ones(TERMS))
    put_block(sheet, estimates, start)
    for _ in range(STEPS):
        now = _band(page, 3)
        _write_step(page, before, now)
        before = now
    notes, direction, estimates, last_square = before
    squares, top = first_square.through(last_square), f"{TERMS}*{notes[2]}"
    names: dict[str, Area | str] = {
        "fit_direction": direction,
        "fit_estimates": estimates,
        "fit_solution": corner(estimates, "fit_size"),
        "fit_whole_inverse": f"INDEX({squares},{top}+1,1):INDEX({squares},{top}+{TERMS},{TERMS})",
        "fit_inverse": corner("fit_whole_inverse", "fit_size", "fit_size"),
    }
    for name, target in names.items():
        sheet.book.define(name, target)
    facts(
        page,
        {
            "fit_state": str(notes[0]),
            "fit_stuck": f'AND(fit_state<>"{DONE}",fit_state<>"{IDLE}")',
            "fit_rows_solved": f'IF(fit_state="{DONE}",data_height,0)',
            "fit_log_likelihood": f"-{notes[1]}",
        },
    )


def _write_step(page: Page, before: list[Area], now: list[Area]) -> None:
    """The first column notes the state, the loss, the steps taken, the length and the trials."""
    sheet = page.sheet
    last_state, last_loss, last_count = (before[0][at].local for at in range(3))
    last_direction, start = before[1].local, before[2].local
    notes, direction, estimates, inverted = now
    state, loss, count, length = (notes[at] for at in range(4))
    trials, going = notes[4 : 4 + len(STEP_LENGTHS)], f'{last_state}="{GOING}"'

    information = _products(f"row_used*(1-TANH({_log_odds(start)}/2)^2)/4")
    put_block(sheet, inverted, f"IF({going},IFERROR({inverse(information)},0),0)")
    newton = f"IFERROR(MMULT({inverted.local},{_gradient(start)}),0)"
    put_block(sheet, direction, f"IF({going},{newton},{last_direction})")
    put_block(sheet, count, f"{last_count}+({going})")

    # A shorter step is tried only while the longer ones make the loss worse.
    moves = _log_odds(direction.local)
    for at, fraction in enumerate(STEP_LENGTHS):
        sums = f"{corner(start, 'fit_size')}+{fraction}*{corner(direction.local, 'fit_size')}"
        previous = trials[at - 1].local if at else last_loss
        needed = f"AND({going},{previous}>{last_loss}*(1+1E-12))" if at else going
        tried = _loss(f"MMULT(fit_design,{sums})")
        put_block(sheet, trials[at], f"IF({needed},{tried},{previous})")
    lengths = ",".join(map(str, STEP_LENGTHS))
    put_block(sheet, loss, f"MIN({trials.local})")
    put_block(
        sheet, length, f"IF({going},CHOOSE(MATCH({loss.local},{trials.local},0),{lengths}),0)"
    )
    put_block(sheet, estimates, f"{start}+{length.local}*{direction.local}")

    # A direction along which no row's fit gets worse proves that the outcomes are separated.
    gains = f"row_sign*{moves}"
    settled = (
        f"OR(MAX(ABS({direction.local}))<{SETTLED:G},"
        f"MAX(ABS({last_direction}))<{ALL_BUT_SETTLED:G})"
    )
    verdict = (
        f'IF({inverted[0].local.partition(":")[0]}<=0,"{FAILED}",IF({settled},"{DONE}",'
        f'IF(MIN({gains})>=-1E-8*MAX({gains}),"{SEPARATED}","{GOING}")))'
    )
    put_block(sheet, state, f"IF({going},{verdict},{last_state})")


def _write_estimates(page: Page) -> None:
    """From standardised terms back to the data's own units."""
    to_units = "(fit_identity-term_is_intercept*TRANSPOSE(term_means))/TRANSPOSE(term_spreads)"
    square(page, "fit_to_units", to_units)
    done = "fit_rows_solved>0"
    matrix(page, "term_estimates", f"IF({done},MMULT(fit_to_units,fit_estimates),0)", TERMS)
    covariance = "MMULT(MMULT(fit_to_units,fit_whole_inverse),TRANSPOSE(fit_to_units))"
    square(page, "term_covariances", f"IF({done},{covariance}/fit_rows_used,0)")
