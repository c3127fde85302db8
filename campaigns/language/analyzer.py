"""From text to index terms: words in any script, one spelling, the stop list, then the stem."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import polars as pl
import Stemmer  # type: ignore[import-not-found]

from poolhouse_core.refusal import Refusal

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
_UNSPACED_LETTER = "[[{}ーｰ]&&[\\p{{L}}\\p{{Nl}}]]".format(
    "".join(f"\\p{{{script}}}" for script in _SCRIPTS)
)
_UNSPACED = rf"{_UNSPACED_LETTER}\p{{M}}*"
# Marks are part of a word, as Hindi's vowels are. So are a soft hyphen and Persian's non-joiner.
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\xad\u200c\u200d]*"

OTHER = "other"
LANGUAGES = (*sorted(name for name in Stemmer.algorithms() if "porter" not in name), OTHER)
LANGUAGE_LABELS = {name: name.capitalize() for name in LANGUAGES}
LANGUAGE_LABELS[OTHER] = "Other, or Chinese, Japanese, Korean or Thai"
MAX_WORD_LENGTH = 100
_INVISIBLE = dict.fromkeys(map(ord, " \xad\u200c\u200d"))
_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a,b,v,g,d,đ,e,ž,z,i,j,k,l,lj,m,n,nj,o,p,r,s,t,ć,u,f,h,c,č,dž,š"
_SERBIAN_IN_LATIN = dict(zip(map(ord, _CYRILLIC), _LATIN.split(","), strict=True))

Span = tuple[int, int]


def split_words(texts: pl.Series, *, pairs: bool = True) -> pl.Series:
    """Each text's words, spelled as they are in it. Without `pairs`, no two words overlap.

    In scripts without spaces, and in Korean, each character and each pair of neighbours counts as
    a word. That needs no dictionary and searches about as well.
    """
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
    """ABC becomes A AB B BC C: each is tripled, then the outer copies are joined or dropped."""
    return (
        texts.str.replace_all("[\x02\x03]", " ")
        .str.replace_all(_UNSPACED, "\x02${0} ${0} ${0}\x03")
        .str.replace_all("\x03\x02", "", literal=True)
        .str.replace_all("\x02[^ ]+|[^ ]+\x03", "")
    )


# Stop lists. These languages use tantivy's.
_FROM_TANTIVY = (
    *("danish", "dutch", "finnish", "french", "german", "hungarian", "italian", "norwegian"),
    *("portuguese", "russian", "spanish", "swedish"),
)
# Tantivy's English list has 33 words, too few for a topic written as a question.
_ENGLISH = """
    a an the this that these those some any each every either neither both all such other no
    i me my myself we our ours ourselves you your yours yourself he him his himself she her hers
    herself it its itself they them their theirs themselves
    what which who whom whose when where why how whether
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would
    about above across after against along among around as at before behind below between by
    down during for from in into of off on onto out over through to toward towards under until
    up upon via with within without
    and or but nor so yet if then than because while although though unless since
    not also only just very too more most there here thus however
    s t ll ve isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn
"""
# In Latin script, which Cyrillic text is turned into first.
_SERBIAN = """
    i a ali ili pa te ni niti nego već jer da ako dok kad kada kao čim iako mada li ne
    u na o od do iz sa s za po pri pre pred posle kroz kod ka k uz niz nad pod među između bez
    zbog prema oko preko nakon tokom
    ja ti on ona ono mi vi oni one me mene meni tebe tebi ga njega mu njemu njim nju njoj joj
    nas nam nama vas vam vama ih njih im njima se sebe sebi
    moj moja moje tvoj tvoja tvoje njegov njegova njegovo njen njena njeno naš naša naše vaš vaša
    vaše njihov njihova njihovo svoj svoja svoje svoju svog svom svojim svojih
    ovaj ova ovo ovi ove ovu ovog ovom ovim ovih taj ta to tu tog toga tom tome tim tih onaj
    ko šta što koji koja koje koju kojeg kojem kojoj kojim kojih kojima čiji gde gdje kako zašto
    koliko kakav sav sva sve svi svih svaki svaka svako neki neka neko nešto
    sam si je smo ste su jesam jeste jesu nisam nisi nije nismo niste nisu biti bio bila bilo bili
    bile bih bi bismo biste bude budu ću ćeš će ćemo ćete neće
    još samo tako takođe vrlo veoma ovde tamo sada onda
"""
_OWN_LISTS = {"english": _ENGLISH, "serbian": _SERBIAN}
WITH_STOP_LIST = frozenset({*_FROM_TANTIVY, *_OWN_LISTS})


@cache
def stop_word_test(language: str) -> Callable[[str], bool]:
    """Says whether a lower-case word is on the language's list."""
    if language not in _FROM_TANTIVY:
        return frozenset(_OWN_LISTS.get(language, "").split()).__contains__

    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    stopping = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stopword(language)).build()
    return lambda word: not stopping.analyze(word)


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
        is_stop = stop_word_test(self.language if self.stop else OTHER)
        pairs = zip(spelled, self.stems(spelled), strict=True)
        return [None if is_stop(word) else stem for word, stem in pairs]

    def spelled(self, word: str) -> str:
        """In lower case, and in one form where Unicode or the language has several."""
        if self.language == "turkish":
            word = word.replace("I", "ı")
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word).replace("İ", "i").translate(_INVISIBLE)
        word = word[:MAX_WORD_LENGTH].lower()
        return word.translate(_SERBIAN_IN_LATIN) if self.language == "serbian" else word

    def stems(self, spelled: list[str]) -> list[str]:
        if not self.stem or self.language == OTHER:
            return spelled
        # A stemmer is cheap to make, and must not be shared between threads.
        stems = Stemmer.Stemmer(self.language, 0).stemWords(spelled)
        return [stem or word for stem, word in zip(stems, spelled, strict=True)]

    def _kept(self, words: list[str]) -> list[str]:
        return [term for term in self.terms_for(words) if term is not None]


def located_terms(
    text: str, analyzer: Analyzer, *, paired_only: bool = False
) -> list[tuple[Span, str | None]]:
    """Each word's place and term, in order; None for a stop word.

    Without spaces, pairs of characters overlap the single ones. `paired_only`, meant for a query,
    leaves out a single one that is part of a pair.
    """
    return locate(text, words_of(text, pairs=False), analyzer, paired_only=paired_only)


def locate(
    text: str, words: list[str], analyzer: Analyzer, *, paired_only: bool = False
) -> list[tuple[Span, str | None]]:
    """The same for a text that is already split, without pairs."""
    spans, end = [], 0
    for word in words:
        start = text.index(word, end)
        spans.append((start, end := start + len(word)))
    # Only characters of a script without spaces touch. A single one would match too much.
    touching = [
        (left, right)
        for left, right in pairwise(spans)
        if left[1] == right[0] and not (text[left[0]].isascii() or text[right[0]].isascii())
    ]
    if paired_only:
        paired = {span for pair in touching for span in pair}
        spans = [span for span in spans if span not in paired]
    spans += [(left[0], right[1]) for left, right in touching]
    distinct = list({text[start:end] for start, end in spans})
    terms = dict(zip(distinct, analyzer.terms_for(distinct), strict=True))
    return [((start, end), terms[text[start:end]]) for start, end in sorted(spans)]
