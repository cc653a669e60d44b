"""A campaign in words."""

from typing import Any

from xl_logit.explain.figures import count_text, money, percent, value_text
from xl_logit.model.campaign import Campaign, Offer
from xl_logit.wording import counted


def campaign_record(campaign: Campaign) -> dict[str, Any] | None:
    """None without a value or a capacity."""
    if not campaign.stakes.has_campaign:
        return None
    offer, listed = campaign.offer, campaign.worklist
    peak = listed.peak(offer.gain, offer.contact_cost) if offer else None
    return {
        "cases": listed.total,
        "contacted": campaign.contacted,
        "events_reached": listed.events_in(campaign.contacted),
        "profit": campaign.profit(campaign.contacted),
        "peak_contacted": peak,
        "peak_profit": None if peak is None else campaign.profit(peak),
    }


def campaign_sentences(campaign: Campaign) -> list[str]:
    if not (found := campaign_record(campaign)):
        return []
    share = found["events_reached"] / campaign.worklist.events[-1]
    reach = (
        f"Contacting the first {count_text(found['contacted'])} of "
        f"{counted(found['cases'], 'case')} reaches {percent(share, 0)} of the events"
    )
    if not (offer := campaign.offer):
        return [f"{reach}."]
    return [
        f"{reach}, for a profit of {money(found['profit'])}. Profit peaks at "
        f"{count_text(found['peak_contacted'])} ({money(found['peak_profit'])}), partly by luck.",
        explain_offer(offer),
        *explain_blank_values(campaign),
    ]


def explain_offer(offer: Offer) -> str:
    worth = f"its {offer.column.name}" if offer.column else value_text(offer.amount)
    rate = f"{value_text(100 * offer.success_rate)}% of contacts work"
    return (
        f"Expected gain assumes that an event is worth {worth}, that "
        f"{'every contact works' if offer.success_rate == 1 else rate}, and that each costs "
        f"{value_text(offer.contact_cost)}."
    )


def explain_blank_values(campaign: Campaign) -> list[str]:
    if not (campaign.column and campaign.without_value):
        return []
    rows = counted(campaign.without_value, "row")
    return [f"{campaign.column.name} is blank in {rows}, which count as worth nothing."]
