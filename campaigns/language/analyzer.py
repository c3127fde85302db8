"""From words to terms: one spelling, the stop list, then the stem."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import Stemmer  # type: ignore[import-not-found]

from campaigns.language.stop_lists import stop_test
from campaigns.language.words import words_of, words_of_each
from campaigns.refusal import Refusal

OTHER = "other"
LANGUAGES = (*sorted(name for name in Stemmer.algorithms() if "porter" not in name), OTHER)
LANGUAGE_LABELS = {name: name.capitalize() for name in LANGUAGES}
LANGUAGE_LABELS[OTHER] = "Other, or Chinese, Japanese, Korean or Thai"
LONGEST_WORD = 100

_INVISIBLE = dict.fromkeys(map(ord, " \xad\u200c\u200d"))
_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a,b,v,g,d,đ,e,ž,z,i,j,k,l,lj,m,n,nj,o,p,r,s,t,ć,u,f,h,c,č,dž,š"
_SERBIAN_IN_LATIN = dict(zip(map(ord, _CYRILLIC), _LATIN.split(","), strict=True))


@dataclass(frozen=True)
class Analyzer:
    """`language` is one of LANGUAGES. "other" has no stemmer and no stop list."""

    language: str = "english"
    stem: bool = True
    stop: bool = True

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise Refusal(
                f"There is no stemmer for {self.language!r}. Choose from {', '.join(LANGUAGES)}. "
                f"Chinese, Japanese, Korean and Thai go under {OTHER}."
            )

    def terms(self, text: str) -> list[str]:
        return self._kept(words_of(text))

    def terms_of_each(self, texts: list[str]) -> list[list[str]]:
        return list(map(self._kept, words_of_each(texts)))

    def terms_for(self, words: Iterable[str]) -> list[str | None]:
        """Each word's term, or None for a word on the stop list."""
        spelled = [self.spelled(word) for word in words]
        is_stop = stop_test(self.language if self.stop else OTHER)
        pairs = zip(spelled, self.stems(spelled), strict=True)
        return [None if is_stop(word) else stem for word, stem in pairs]

    def spelled(self, word: str) -> str:
        """In lower case, and in one form where Unicode or the language has several."""
        if self.language == "turkish":
            word = word.replace("I", "ı")
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word).replace("İ", "i").translate(_INVISIBLE)
        word = word[:LONGEST_WORD].lower()
        return word.translate(_SERBIAN_IN_LATIN) if self.language == "serbian" else word

    def stems(self, spelled: list[str]) -> list[str]:
        if not self.stem or self.language == OTHER:
            return spelled
        # A stemmer is cheap to make, and must not be shared between threads.
        stems = Stemmer.Stemmer(self.language, 0).stemWords(spelled)
        return [stem or word for stem, word in zip(stems, spelled, strict=True)]

    def _kept(self, words: list[str]) -> list[str]:
        return [term for term in self.terms_for(words) if term is not None]
