"""What an organizer chooses for labelling."""

from dataclasses import dataclass

from poolhouse_core.refusal import Refusal

# With the prompt, that fits the 2,048 tokens that local servers often allow.
USUAL_CHARACTERS = 5000
# The depth that is labelled when a run arrives, if none is chosen.
AUTOMATIC_DEPTH = 10
LONGEST_MODEL, LONGEST_PROMPT, MOST_DEPTH = 150, 50_000, 1000


@dataclass(frozen=True, kw_only=True)
class LabelSettings:
    connection: str
    model: str
    # Empty for the usual one.
    prompt: str = ""
    # Of each document.
    characters: int = USUAL_CHARACTERS
    # Each run's top so many are labelled too, pooled or not.
    depth: int | None = None
    # The most pairs that one job asks about.
    limit: int | None = None
    # Whether to label again whenever a run arrives.
    automatic: bool = False

    def __post_init__(self) -> None:
        if not (0 < len(self.model) <= LONGEST_MODEL and self.model.split() == [self.model]):
            raise Refusal("Name the model as its server does, in one word: gpt-4o-mini, say.")
        if len(self.prompt) > LONGEST_PROMPT or "\0" in self.prompt:
            raise Refusal(f"A prompt holds at most {LONGEST_PROMPT:,} characters of text.")
        if not 100 <= self.characters <= 1_000_000:
            raise Refusal("Send from 100 to 1,000,000 characters of each document.")
        if not 1 <= (self.depth or 1) <= MOST_DEPTH or (self.limit is not None and self.limit < 1):
            raise Refusal(f"The depth is from 1 to {MOST_DEPTH:,}, and the limit at least 1.")
