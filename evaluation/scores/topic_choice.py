"""The topics that a reader chooses to score on, and whether by their weights."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from campaigns.topics import near_miss_note
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of

# By topic id and column, the values that the topic has.
Segments = Mapping[str, Mapping[str, Sequence[str]]]


@dataclass(frozen=True, kw_only=True)
class TopicChoice:
    # Ids and ranges, as in "401-410, 415"; empty for all.
    topics: str = ""
    # As in "device=mobile".
    segment: str = ""
    weighted: bool = False

    @classmethod
    def of(cls, query: Mapping[str, object]) -> "TopicChoice":
        """From a URL's parameters."""
        topics, segment = (str(query.get(name, "")) for name in ("topics", "segment"))
        weighted = str(query.get("weighted", "")).lower() not in ("", "0", "false")
        return cls(topics=topics, segment=segment, weighted=weighted)

    @property
    def parameters(self) -> dict[str, str]:
        """What `of` reads."""
        given = {"topics": self.topics, "segment": self.segment, "weighted": "1" * self.weighted}
        return {name: value for name, value in given.items() if value}

    @property
    def subset(self) -> str:
        """For a caption; empty if every topic counts."""
        parts = [
            self.topics and f"topics {self.topics}",
            self.segment and f"topics with {self.segment}",
        ]
        return "; ".join(filter(None, parts))


def by_segment(segments: Segments) -> dict[str, set[str]]:
    """Each segment's topics, in the order of their names."""
    found: dict[str, set[str]] = {}
    for topic, columns in segments.items():
        for column, values in columns.items():
            for value in values:
                found.setdefault(f"{column}={value}", set()).add(topic)
    return dict(sorted(found.items()))


def segment_subset(segment: str, judged: Sequence[str], segments: Segments) -> set[str]:
    known = by_segment(segments)
    if segment not in known:
        fix = (
            f"Choose from {some_of(list(known))}." if known else "Import a query log that has some."
        )
        raise Refusal(f"There is no segment {segment}. {fix}")
    if not (chosen := known[segment].intersection(judged)):
        raise Refusal(f"No topic with {segment} has scores. Choose another segment.")
    return chosen


def topic_subset(text: str, judged: Sequence[str], known: Sequence[str]) -> set[str]:
    """The judged topics that the text names. An id wins over a range that is spelled alike."""
    ids, chosen, unknown = set(known), set(), []
    parts = [part.strip() for part in re.split("[,;]", text)]
    if phrases := {part for part in parts if " " in part and part in ids}:
        chosen, text = phrases, ",".join(part for part in parts if part not in phrases)
    numbers = {key: int(key) for key in ids if re.fullmatch(r"[0-9]{1,18}", key)}
    words = [
        word
        for spaced in re.sub(r"(?<=\d)( +[-–] +|–)(?=\d)", "-", text).split()
        for word in ([spaced] if spaced in ids else re.split("[,;]", spaced))
    ]
    for word in dict.fromkeys(filter(None, words)):
        if word in ids:
            chosen.add(word)
        elif ends := re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", word):
            low, high = sorted(map(int, ends.groups()))
            chosen.update(key for key, number in numbers.items() if low <= number <= high)
        else:
            unknown.append(word)
    if unknown:
        hint = near_miss_note(ids, unknown) or "Give ids or ranges, as in 401-410, 415."
        raise Refusal(f"There is no topic {some_of(unknown)}. {hint}")
    if not (chosen := chosen.intersection(judged)):
        raise Refusal(
            "None of those topics has scores. Choose topics that are judged and not excluded."
        )
    return chosen
