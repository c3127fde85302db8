import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.language.analyzer import LANGUAGES, Analyzer, located_terms, words_of
from poolhouse_core.refusal import Refusal


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("check_output(), COVID-19 l'eau", ["check", "output", "COVID", "19", "l", "eau"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("北京市", ["北", "北京", "京", "京市", "市"]),
        ("用Python写。好", ["用", "Python", "写", "好"]),
        ("น้ำ", ["น้", "น้ำ", "ำ"]),
    ],
)
def test_text_splits_into_words(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("english", "What are the running costs?", ["run", "cost"]),
        ("swedish", "Flickorna och båtarna", ["flick", "båt"]),
        ("russian", "Книги и книга", ["книг", "книг"]),
        ("turkish", "IŞIK İZ", ["ışık", "iz"]),
        ("other", "The ﬁsh ＡＢ co\xadop", ["the", "fish", "ab", "coop"]),
    ],
)
def test_words_become_terms(language, text, terms):
    assert Analyzer(language).terms(text) == terms


def test_stemming_and_the_stop_list_can_be_turned_off():
    assert Analyzer(stem=False).terms("The Costs") == ["costs"]
    assert Analyzer(stop=False).terms("The Costs") == ["the", "cost"]


@pytest.mark.parametrize("stem", [True, False])
def test_serbian_gives_the_same_terms_in_both_scripts(stem):
    serbian = Analyzer("serbian", stem)
    terms = serbian.terms("Ljudi su čitali knjige u džepu i đaci će")
    assert len(terms) == 5
    assert serbian.terms("Људи су читали књиге у џепу и ђаци ће") == terms


def test_a_letter_and_its_accent_are_one_however_they_are_stored():
    assert Analyzer("swedish").terms(unicodedata.normalize("NFD", "på båten")) == ["båt"]


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(Refusal, match=r"serbian.*Japanese.*other"):
        Analyzer("japanese")


@given(st.text(), st.sampled_from(LANGUAGES))
def test_any_text_gives_whole_terms_and_ordered_spans(text, language):
    analyzer = Analyzer(language)
    assert all(term.split() == [term] for term in analyzer.terms(text))
    spans = [span for span, _ in located_terms(text, analyzer)]
    assert spans == sorted(set(spans))
