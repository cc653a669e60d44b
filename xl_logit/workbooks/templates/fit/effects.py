"""The pasted model's sheets Odds ratios and Coefficients."""

from xl_logit.explain.notes import SHORT_CONSTANT, SHORT_REPEATS
from xl_logit.model.estimates import Role
from xl_logit.model.findings import Findings
from xl_logit.workbooks.kit import Book, Formula, Page, either, sentence
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.odds_ratios.coefficients import LiveTerms, write_coefficients
from xl_logit.workbooks.odds_ratios.effect import UNUSED, Effect
from xl_logit.workbooks.odds_ratios.fitted_effects import fitted_effects
from xl_logit.workbooks.odds_ratios.sheet import Confidence, start_odds_ratios, write_effects
from xl_logit.workbooks.odds_ratios.wording import MORE, VERSUS, WHERE, subject
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.sentences import live, plain_text
from xl_logit.workbooks.templates.fit.workings import MOST_PREDICTORS, TERMS, counter, filled

MOST_EFFECTS = 54  # a number interacting with 12 levels, and nine more terms


def write_odds_ratios(
    book: Book, page: Page, model: ModelCells, example: Findings, choices: Choices
) -> Confidence:
    _list_comparisons(page)
    sheet, workings, confidence = start_odds_ratios(
        book, model, choices.confidence or example.confidence
    )
    sheet.note("Limits are Wald's. Grey points have limits that include 1.")
    known = fitted_effects(workings, example, example.odds_ratios, choices.steps)
    padded = [*known, *[UNUSED] * (MOST_EFFECTS - len(known))]
    effects = [_effect(row, values) for row, values in enumerate(padded, start=1)]
    write_effects(sheet, workings, model, effects, confidence.z, choices.steps)
    _write_coefficients(book, model, example, confidence.z)
    return confidence


def _list_comparisons(page: Page) -> None:
    """Each predictor's changes within each group of its partner. One takes two terms at most."""
    groups = "IF([@partner]=0,1,INDEX(predictor_groups,[@partner]))"
    own_terms = "IF([@slot]>predictor_count,0,INDEX(column_terms,INDEX(slot_columns,[@slot])))"
    columns = [
        counter("slot", MOST_PREDICTORS),
        filled("partner", "INDEX(predictor_partners,[@slot])", MOST_PREDICTORS, named=False),
        filled("slot_groups", groups, MOST_PREDICTORS),
        filled("slot_comparisons", f"[@slot_groups]*{own_terms}", MOST_PREDICTORS),
        filled("slot_ends", "SUMPRODUCT(slot_comparisons*([slot]<=[@slot]))", MOST_PREDICTORS),
    ]
    page.table(columns)
    formulas = _terms_compared() | _comparison_words()
    columns = [
        counter("row", MOST_EFFECTS),
        *(
            filled(name, text, MOST_EFFECTS, named=name.startswith("listed_"))
            for name, text in formulas.items()
        ),
    ]
    page.table(columns)
    picks = "IFERROR(MATCH([@row],listed_ranks,0),0)"
    page.table([counter("row", MOST_EFFECTS), filled("listed_picks", picks, MOST_EFFECTS)])


def _if_listed(formulas: dict[str, str], otherwise: str) -> dict[str, str]:
    return {name: f"IF([@slot]=0,{otherwise},{text})" for name, text in formulas.items()}


def _terms_compared() -> dict[str, str]:
    def covariance(one: str, other: str) -> str:
        return f"INDEX(term_covariances,[@{one}],[@{other}])"

    partner_level = "IF([@partner_levels]>0,[@group]-2,0)"
    product = (
        f"fit_main_terms+1+IF([@column]=fit_first_column,[@change]*fit_second_terms+{partner_level},"
        f"{partner_level}*fit_second_terms+[@change])"
    )
    formulas = {
        "column": "INDEX(slot_columns,[@slot])",
        "within": "[@row]-1-INDEX(slot_ends,[@slot])+INDEX(slot_comparisons,[@slot])",
        "change": "INT([@within]/INDEX(slot_groups,[@slot]))",
        "group": "1+MOD([@within],INDEX(slot_groups,[@slot]))",
        "partner": "INDEX(predictor_partners,[@slot])",
        "partner_levels": "IF([@partner]=0,0,INDEX(predictor_levels,[@partner]))",
        "weight": "IF([@partner]=0,0,IF([@partner_levels]>0,1*([@group]>1),"
        "INDEX(predictor_stated,[@partner],[@group])))",
        "main": "INDEX(column_last_terms,[@column]-1)+1+[@change]",
        "product": f"IF([@weight]=0,[@main],{product})",
        "kept": "INDEX(term_kept,[@main])*INDEX(term_kept,[@product])",
        "listed_ranks": "SUMPRODUCT([kept]*([row]<=[@row]))",
        "span": "IF(INDEX(slot_is_two_valued,[@slot])=1,"
        "INDEX(slot_highs,[@slot])-INDEX(slot_lows,[@slot]),1)",
        "listed_steps": "INDEX(slot_steps,[@slot])",
        "listed_logs": "[@span]*(INDEX(term_estimates,[@main])"
        "+[@weight]*INDEX(term_estimates,[@product]))",
        "listed_errors": f"[@span]*SQRT(MAX(0,{covariance('main', 'main')}+[@weight]*"
        f"(2*{covariance('main', 'product')}+[@weight]*{covariance('product', 'product')})))",
    }
    slot = "IF([@row]>MAX(slot_ends),0,1+SUMPRODUCT(1*(slot_ends<[@row])))"
    return {"slot": slot} | _if_listed(formulas, "0")


def _comparison_words() -> dict[str, str]:
    def value(slot: str, level: str, number: str) -> str:
        label = short_text(f"INDEX(level_labels,{level},{slot})")
        return f"IF(INDEX(predictor_levels,{slot})>0,{label},{plain_text(number, 0).text})"

    group = value("[@partner]", "[@group]", "[@weight]")
    formulas = {
        "listed_names": "INDEX(predictor_labels,[@slot])",
        "listed_starts": value("[@slot]", "1", "INDEX(slot_lows,[@slot])"),
        "listed_ends": value("[@slot]", "[@change]+2", "INDEX(slot_highs,[@slot])"),
        "listed_groups": f'IF([@partner]=0,"",INDEX(predictor_labels,[@partner])&" = "&{group})',
    }
    return _if_listed(formulas, '""')


def _effect(row: int, values: Effect) -> Effect:
    """The formulas for a row of the table, with the example's values."""
    pick, step = f"INDEX(listed_picks,{row})", f"INDEX(effect_steps,{row})"

    def listed(key: str) -> Formula:
        return Formula(f"INDEX(listed_{key},{pick})", "")

    def cell(text: str, known: Formula) -> Formula:
        blank = '""' if isinstance(known.value, str) else "0"
        return Formula(f"IF({pick}=0,{blank},{text})", known.value)

    def by_change(stepped: Formula, compared: Formula) -> Formula:
        return either(f"{step}>0", True, stepped, compared)

    name, start, end, group = map(listed, ("names", "starts", "ends", "groups"))
    size, grouped = plain_text(step, 0), f'{group.text}<>""'
    comparison = sentence(
        by_change(live(MORE, size=size), live(VERSUS, end=end, start=start)),
        either(grouped, True, live(WHERE, group=group), ""),
    )
    subjects = (
        by_change(subject(name, "step", "", size, where), subject(name, "level", start, end, where))
        for where in (group, "")
    )
    scale = f"IF({step}>0,{step},1)"
    return Effect(
        cell(name.text, values.predictor),
        cell(comparison.text, values.comparison),
        cell(listed("steps").text, values.usual_step),
        cell(f"{scale}*{listed('logs').text}", values.log_ratio),
        cell(f"{scale}*{listed('errors').text}", values.std_error),
        cell(either(grouped, True, *subjects).text, values.subject),
        Formula(f"predictor_count>1+({grouped})", values.adjusted.value),
    )


def _write_coefficients(book: Book, model: ModelCells, example: Findings, z: Formula) -> None:
    page = book.page("Coefficients", (44, 12, 12, 9, 10, 12, 12, 12, 44))
    about = (
        "The terms of the equation, on the log-odds scale. A level is compared with the reference "
        "level named on Start. The confidence level is on Odds ratios."
    )
    page.title("Coefficients", model.if_sound(about))
    page.sheet.freeze(page.row)

    def shown(text: str) -> str:
        return f'IF(AND(fit_ok,{{0}}<=fit_size),{text},"")'

    kept, repeats = "INDEX(term_kept,{0})=1", "INDEX(term_repeats,{0})"
    repeating = live(SHORT_REPEATS, others=Formula(repeats, ""))
    formulas = LiveTerms(
        TERMS,
        shown("INDEX(term_labels,{0})"),
        shown("INDEX(term_estimates,{0})"),
        shown(f'IF({kept},SQRT(INDEX(term_covariances,{{0}},{{0}})),"")'),
        shown(f'IF({kept},"",IF({repeats}="","{SHORT_CONSTANT}",{repeating.text}))'),
    )
    terms = [term for term in example.estimates if term.role is not Role.REFERENCE]
    write_coefficients(page, terms, z, live=formulas)
    page.fit_one_page()
