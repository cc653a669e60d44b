"""One thing that a reader must know, and what to do about it."""

from dataclasses import dataclass

from xl_logit.remedies import Spelling, on_the_command_line, worded


@dataclass(frozen=True)
class Note:
    """A summary leads with `warnings`. `beside_terms` means that `term_note` says the same."""

    finding: str
    remedy: str = ""
    warning: bool = False
    beside_terms: bool = False

    def worded(self, spelling: Spelling = on_the_command_line) -> str:
        return worded(self.finding, self.remedy, spelling)

    text = property(worded)
