"""How each language is written: elision, accents, capitals, compounds, syllables, formulas."""

import unicodedata

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexage
from lexage.corpus.curriculum import reading_ease
from lexage.language.lemmas import lemmatise
from lexage.language.readings import commonest_readings
from lexage.language.syllables import syllables
from lexage.language.tokens import token_spans, tokenise


def tokens(text, lang):
    found = tokenise(pl.Series([text]), lang)
    return " ".join(found.surfaces.gather(found.ids))


def row(text, lang, **options):
    return lexage.score([text], lang=lang, **options).row(0, named=True)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("it", "L'albero dell’acqua c'è, un po' più", "L' albero dell’ acqua c' è , un po ' più"),
        ("it", "vent'anni e QUEST'ANNO", "vent' anni e QUEST' ANNO"),
        ("fr", "Qu'il l’aime jusqu'à aujourd'hui", "Qu' il l’ aime jusqu' à aujourd'hui"),
        ("fr", "quelqu'un, dit-il", "quelqu'un , dit-il"),
        ("nl", "z'n auto's", "z'n auto's"),
        ("en", "l'albero isn't", "l'albero isn't"),
    ],
)
def test_an_elided_word_is_a_token(lang, text, expected):
    assert tokens(text, lang) == expected


@given(st.text("ldqu'’aé\u0301 -.\n3º!,", max_size=30), st.sampled_from(["it", "fr", "es"]))
def test_offsets_slice_back(text, lang):
    starts, ends, spelled = token_spans(pl.Series([text]), lang=lang)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == spelled.to_list()
    assert len(spelled) == len(tokenise(pl.Series([text]), lang).ids)


@pytest.mark.parametrize(
    ("lang", "pairs"),
    [
        ("it", "l'albero>albero dell’acqua>acqua porta>porta so>sapere mangiarlo>mangiare"),
        ("it", "caffe'>caffè papa'>papà citta>città famosissima>famoso pigne>pigna PERCHÉ>perché"),
        ("de", "Häuser>haus Tisch>tisch Arbeit>arbeit STRASSE>straße wußte>wissen gruen>grün"),
        ("fr", "qu'il>il dit-il>dire chevaux>cheval oeufs>œuf étaient>être Ecole>école"),
        ("es", "niños>niño ratones>ratón dámelo>dar gatito>gato ¿Cómo?>cómo"),
        ("nl", "fiets>fiets lopen>lopen katten>kat huisjes>huis auto's>auto héél>heel"),
    ],
)
def test_forms_find_their_lemma_in_either_unicode_form(lang, pairs):
    forms, lemmas = zip(*(pair.split(">") for pair in pairs.split()), strict=True)
    for form in ("NFC", "NFD"):
        table = lexage.ages([unicodedata.normalize(form, word) for word in forms], lang=lang)
        assert table["lemma"].to_list() == list(lemmas)
        assert table["age"].null_count() == 0


def test_a_homograph_is_its_own_word_only_if_its_frequency_says_so():
    from lexage.language.frequencies import listed_forms

    forms = listed_forms("it").head(60_000)
    chosen = dict(
        commonest_readings(forms, ["porta", "gioca"], "it").select("word", "lemma").rows()
    )
    assert (chosen["porta"], chosen["gioca"]) == ("porta", "giocare")
    assert lemmatise(pl.Series(["cães"]), "pt").item() == "cão"


def test_a_compound_takes_its_latest_part():
    hare, mum, both, mouse, hole, holes, name = lexage.ages(
        ["Hase", "Mama", "Hasenmama", "Maus", "Loch", "Mäuselöcher", "Berlin"], lang="de"
    )["age"]
    assert (both, holes, name) == (max(hare, mum), max(mouse, hole), None)
    assert lexage.age("konijnenmoeder", lang="nl") is not None
    assert lexage.age("gattocane", lang="it") is None


def test_german_nouns_are_words_and_its_names_are_not():
    text = "Peter und Frau Fuchs lernen Tektonik. Der Hund sieht den Quirlbold in Berlin."
    assert row(text, "de")["names"] == 3
    assert lexage.hard_words([text], 8, lang="de")["word"].to_list() == ["Tektonik", "Quirlbold"]


@pytest.mark.parametrize(
    ("lang", "text", "names"),
    [
        ("it", "PAOLO E GIULIA GIOCANO CON IL CANE.", 2),
        ("nl", "Daan speelt. Mama komt.", 1),
        ("es", "Lucía come. —¡Hola! —dijo Pedro.", 2),
        ("fr", "« Bonjour », dit Zoé.", 1),
    ],
)
def test_names_are_never_hard(lang, text, names):
    assert row(text, lang)["names"] == names
    assert lexage.hard_words([text], 7, lang=lang).is_empty()


@pytest.mark.parametrize(
    ("lang", "text", "words", "sentences"),
    [
        ("it", "La sig.ra Rossi sa com'è. Il dott. Neri no.", 9, 2),
        ("de", "Am 3. Mai kam Dr. Braun bzw. sein Hund. Er bellte.", 10, 2),
        ("es", "Vive en el 3.º piso. ¡Hola!, dijo el Sr. Gil.", 9, 2),
        ("fr", "M. Petit l'a. Il part.", 6, 2),
    ],
)
def test_words_and_sentences_are_counted(lang, text, words, sentences):
    found = row(text, lang)
    assert (found["words"], found["sentences"]) == (words, sentences)


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("it", "piaz-za po-e-ta mi-o au-to"),
        ("it", "fi-glio scuo-la bio-lo-gi-a pa-u-ra cit-tà"),
        ("es", "cie-lo rí-o te-a-tro au-to-bús que-so a-gua pa-ís rey pin-güi-no"),
        ("de", "bäu-me ei-er qua-drat the-a-ter lie-be schnee"),
        ("nl", "ijs-je leeu-wen moei-lijk i-dee-ën mooi bu-reau"),
        ("fr", "table oi-seau é-cole sé-rie ou-vri-er an-née mu-sique eau"),
    ],
)
def test_syllables(lang, words):
    whole = pl.Series(words.replace("-", "").split())
    counts = pl.select(syllables(pl.lit(whole), lang)).to_series()
    assert dict(zip(whole, counts, strict=True)) == {
        word.replace("-", ""): word.count("-") + 1 for word in words.split()
    }


def test_each_language_has_its_own_formula():
    # 6 words, 2 sentences, 23 letters and 10 syllables.
    italian = row("Il gatto dorme. L'albero cade.", "it")
    assert italian["gulpease"] == pytest.approx(89 + (300 * 2 - 10 * 23) / 6, abs=0.05)
    assert italian["flesch"] == pytest.approx(206 - 6 / 2 - 65 * 10 / 6, abs=0.05)
    for lang, text, expected in [
        ("de", "Die Katze schläft.", 180 - 3 - 58.5 * 4 / 3),
        ("fr", "Le lapin dort.", 207 - 1.015 * 3 - 73.6 * 4 / 3),
        ("es", "El gato duerme.", 206.84 - 1.02 * 3 - 60 * 5 / 3),
        ("nl", "De kikker slaapt.", 206.84 - 0.93 * 3 - 77 * 4 / 3),
    ]:
        found = row(text, lang)
        assert found["flesch"] == pytest.approx(expected, abs=0.051)
        assert "gulpease" not in found


def test_an_italian_corpus_is_ordered_by_gulpease_and_has_function_words(encoded):
    corpus = encoded(pl.DataFrame({"text": ["Il gatto dorme. L'albero cade."]}), lang="it")
    assert reading_ease(corpus, np.array([6])) == pytest.approx(89 + (600 - 230) / 6)
    assert set(corpus.view("lemma", "content").terms) == {"gatto", "dormire", "albero", "cadere"}
