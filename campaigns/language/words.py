"""Splitting text into words, in any script.

Where a script puts no spaces between words, or glues them together as Korean does, each character
and each pair of neighbours counts as a word. That needs no dictionary and searches about as well.
"""

from collections.abc import Iterable

import polars as pl

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
_UNSPACED_LETTER = "[[{}ーｰ]&&[\\p{{L}}\\p{{Nl}}]]".format(
    "".join(f"\\p{{{script}}}" for script in _SCRIPTS)
)
_UNSPACED = rf"{_UNSPACED_LETTER}\p{{M}}*"
# Marks are part of a word, as Hindi's vowels are. So are a soft hyphen and Persian's non-joiner.
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\xad\u200c\u200d]*"


def split_words(texts: pl.Series, *, pairs: bool = True) -> pl.Series:
    """Each text's words, spelled as they are in it. Without `pairs`, no two words overlap."""
    texts = texts.fill_null("")
    may_be_unspaced = texts.filter(texts.str.len_bytes() > texts.str.len_chars())
    if may_be_unspaced.str.contains(_UNSPACED_LETTER).any():
        texts = _with_pairs(texts) if pairs else texts.str.replace_all(_UNSPACED, " $0 ")
    return texts.str.extract_all(_WORD)


def words_of(text: str, *, pairs: bool = True) -> list[str]:
    return words_of_each([text], pairs=pairs)[0]


def words_of_each(texts: Iterable[str], *, pairs: bool = True) -> list[list[str]]:
    """A dozen texts cost little more than one."""
    storable = [text.encode(errors="replace").decode() for text in texts]
    return split_words(pl.Series(storable, dtype=pl.String), pairs=pairs).to_list()


def _with_pairs(texts: pl.Series) -> pl.Series:
    """ABC becomes A AB B BC C: each is written thrice, and the outer copies join up or go."""
    return (
        texts.str.replace_all("[\x02\x03]", " ")
        .str.replace_all(_UNSPACED, "\x02${0} ${0} ${0}\x03")
        .str.replace_all("\x03\x02", "", literal=True)
        .str.replace_all("\x02[^ ]+|[^ ]+\x03", "")
    )
