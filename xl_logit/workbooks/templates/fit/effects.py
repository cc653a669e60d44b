"""The pasted model's sheets Odds ratios and Coefficients."""

from xl_logit.explain.notes import SHORT_CONSTANT, SHORT_REPEATS
from xl_logit.model.estimates import Role
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.wording import shortened
from xl_logit.workbooks.kit import Book, Formula, Page, either, sentence
from xl_logit.workbooks.labels import short_text, trimmed_text
from xl_logit.workbooks.odds_ratios.coefficients import LiveTerms, write_coefficients
from xl_logit.workbooks.odds_ratios.effect import UNUSED, Effect
from xl_logit.workbooks.odds_ratios.fitted_effects import fitted_effects
from xl_logit.workbooks.odds_ratios.sheet import Confidence, start_odds_ratios, write_effects
from xl_logit.workbooks.odds_ratios.wording import MORE, VERSUS, WHERE, subject
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.sentences import live, plain_text
from xl_logit.workbooks.templates.fit.sizes import MOST_PREDICTORS, TERMS
from xl_logit.workbooks.templates.workings import first_where, only_if, table

MOST_EFFECTS = 73  # a number with blanks interacting with 12 levels, and 16 more terms
_LONGEST = 60  # of a comparison, which has two lines


def write_odds_ratios(
    book: Book, page: Page, model: ModelCells, example: Findings, choices: Choices
) -> Confidence:
    _list_comparisons(page)
    sheet, workings, confidence = start_odds_ratios(
        book, model, choices.confidence or example.confidence
    )
    sheet.note("Limits are Wald's, and grey ones include 1. To change a step, type it on Start.")
    known = fitted_effects(workings, example, example.odds_ratios, {})
    padded = [*known, *[UNUSED] * (MOST_EFFECTS - len(known))]
    effects = [_effect(row, values) for row, values in enumerate(padded, start=1)]
    write_effects(sheet, workings, model, effects, confidence.z, {})
    _write_coefficients(book, model, example, confidence.z)
    return confidence


def _list_comparisons(page: Page) -> None:
    """Each predictor's changes within each group of its partner. One takes two terms at most."""
    changes = "IF([@slot]>predictor_count,0,[@slot_terms]+[@slot_flags])"
    typed = "INDEX(typed_steps,[@slot_step_rows])"
    usual = "[@slot_usual_steps]"
    header = trimmed_text("step_headers")
    slots = {
        "slot_groups": "IF([@predictor_partners]=0,1,"
        "INDEX(predictor_groups,[@predictor_partners]))",
        "slot_comparisons": f"[@slot_groups]*{changes}",
        "slot_ends": "IF([@slot]=1,0,[@slot_ends-1])+[@slot_comparisons]",
        "slot_step_rows": first_where(f"({header}=[@predictor_names])*ISNUMBER(typed_steps)"),
        "slot_steps": f"IF([@slot_step_rows]*{usual}=0,{usual},IF({typed}>0,{typed},{usual}))",
    }
    table(page, "slot", MOST_PREDICTORS, slots)
    slot = "IF([@row]>MAX(slot_ends),0,1+SUMPRODUCT(1*(slot_ends<[@row])))"
    listed = only_if("[@slot]>0", _terms_compared()) | only_if("[@slot]>0", _in_words(), '""')
    picks = {"listed_picks": "IFERROR(MATCH([@row],listed_ranks,0),0)"}
    formulas = {"slot": slot} | listed | picks
    table(page, "row", MOST_EFFECTS, formulas, named="listed_")


def _terms_compared() -> dict[str, str]:
    def covariance(one: str, other: str) -> str:
        return f"INDEX(term_covariances,[@{one}],[@{other}])"

    partner_level = "IF([@partner_levels]>0,[@group]-2,0)"
    product = (
        f"fit_main_terms+1+IF([@slot]=fit_first_slot,[@change]*fit_second_terms+{partner_level},"
        f"{partner_level}*fit_second_terms+[@change])"
    )
    return {
        "within": "[@row]-1-INDEX(slot_ends,[@slot])+INDEX(slot_comparisons,[@slot])",
        "change": "INT([@within]/INDEX(slot_groups,[@slot]))",
        "group": "1+MOD([@within],INDEX(slot_groups,[@slot]))",
        "partner": "INDEX(predictor_partners,[@slot])",
        "partner_levels": "IF([@partner]=0,0,INDEX(predictor_levels,[@partner]))",
        "is_flag": "[@change]>=INDEX(slot_terms,[@slot])",
        "stated": "IF([@partner]=0,0,IF([@partner_levels]>0,1*([@group]>1),"
        "INDEX(predictor_stated,[@partner],[@group])))",
        "weight": "IF([@is_flag],0,[@stated])",
        "main": "INDEX(slot_last_terms,[@slot])-INDEX(slot_terms,[@slot])"
        "-INDEX(slot_flags,[@slot])+1+[@change]",
        "product": f"IF([@weight]=0,[@main],{product})",
        "kept": "INDEX(term_kept,[@main])*INDEX(term_kept,[@product])",
        "listed_ranks": "SUMPRODUCT([kept]*([row]<=[@row]))",
        "span": "IF(AND(INDEX(slot_is_two_valued,[@slot])=1,NOT([@is_flag])),"
        "INDEX(slot_highs,[@slot])-INDEX(slot_lows,[@slot]),1)",
        "listed_steps": "IF([@is_flag],0,INDEX(slot_steps,[@slot]))",
        "listed_logs": "[@span]*(INDEX(term_estimates,[@main])"
        "+[@weight]*INDEX(term_estimates,[@product]))",
        "listed_errors": f"[@span]*SQRT(MAX(0,{covariance('main', 'main')}+[@weight]*"
        f"(2*{covariance('main', 'product')}+[@weight]*{covariance('product', 'product')})))",
    }


def _in_words() -> dict[str, str]:
    def value(slot: str, level: str, number: str) -> str:
        label = short_text(f"INDEX(level_labels,{level},{slot})")
        return f"IF(INDEX(predictor_levels,{slot})>0,{label},{plain_text(number, 0).text})"

    group = value("[@partner]", "[@group]", "[@stated]")
    start = "IF([@is_flag],INDEX(slot_medians,[@slot]),INDEX(slot_lows,[@slot]))"
    end = value("[@slot]", "[@change]+2", "INDEX(slot_highs,[@slot])")
    return {
        "listed_names": "INDEX(predictor_labels,[@slot])",
        "listed_starts": value("[@slot]", "1", start),
        "listed_ends": f'IF([@is_flag],"{BLANK_LEVEL}",{end})',
        "listed_groups": f'IF([@partner]=0,"",INDEX(predictor_labels,[@partner])&" = "&{group})',
    }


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
        cell(short_text(comparison.text, _LONGEST), _cut(values.comparison)),
        cell(listed("steps").text, values.usual_step),
        cell(f"{scale}*{listed('logs').text}", values.log_ratio),
        cell(f"{scale}*{listed('errors').text}", values.std_error),
        cell(either(grouped, True, *subjects).text, values.subject),
        Formula(f"predictor_count>1+({grouped})", values.adjusted.value),
    )


def _cut(words: Formula) -> Formula:
    return Formula(words.text, shortened(words.value, _LONGEST, "…"))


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
