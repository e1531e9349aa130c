from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest

import lexage
from lexage import Experience, LexageError
from lexage.corpus.conditions import satisfied
from lexage.experience import count, own_counts

BOOKS = pl.DataFrame(
    [
        (
            "a",
            "Ann Lee",
            1810,
            "UK",
            "tale",
            "The dog ran. The dogs ran home, 12 times! Dog's day.",
        ),
        ("b", "Bo Ray", 1890, "US", "novel", "A cat sat. It was the cat."),
        ("c", " ann lee", 1810, "uk", "novel", "Home again."),
        ("d", None, None, None, None, "Nobody ran."),
    ],
    ["id", "author", "birth_year", "country", "genre", "text"],
    orient="row",
)


def tallies(experience):
    table = experience.long().partition_by("section", as_dict=True, include_key=False)
    return {name: dict(rows.rows()) for (name,), rows in table.items()}


def tally(words):
    return dict(Counter(words.split()))


@pytest.mark.parametrize("chunk", [3, 7, 10**6])
def test_by_author_in_any_size_of_chunk(monkeypatch, chunk):
    monkeypatch.setattr(count, "CHUNK_TOKENS", chunk)
    experience = lexage.count_experience(BOOKS, by="Author")
    assert tallies(experience) == {
        "Ann Lee": tally("the dog ran the dogs ran home times dog's day home again"),
        "Bo Ray": tally("a cat sat it was the cat"),
        "d": tally("nobody ran"),
    }
    assert experience.sections["words", "birth_year", "country", "genre"].rows() == [
        (12, "1810", "UK", "tale"),
        (7, "1890", "US", "novel"),
        (2, None, None, None),
    ]


def test_by_document_and_by_lemma():
    counted = tallies(lexage.count_experience(BOOKS, lemmas=True))
    assert list(counted) == ["a", "b", "c", "d"]
    assert counted["a"] == tally("the dog run the dog run home time dog day")


def test_sections_of_so_many_sentences():
    across = lexage.count_experience(BOOKS, sentences=2)
    assert list(tallies(across).values()) == [
        tally("the dog ran the dogs ran home times"),
        tally("dog's day a cat sat"),
        tally("it was the cat home again"),
        tally("nobody ran"),
    ]
    within = tallies(lexage.count_experience(BOOKS, by="author", sentences=2))
    assert list(within) == ["Ann Lee 1", "Ann Lee 2", "Bo Ray 1", "d 1"]
    assert within["Ann Lee 2"] == tally("dog's day home again")


def test_frequencies_of_a_subcorpus_after_saving(tmp_path):
    lexage.count_experience(BOOKS, tmp_path / "out")
    table = Experience.load(tmp_path / "out").frequencies("country=UK, birth_year<1850")
    assert table["count"].sum() == 12
    word, number, per_million, zipf, sections = table.row(0)
    assert (word, number, sections) == ("home", 2, 2)
    assert [per_million, zipf] == pytest.approx([2e6 / 12, np.log10(2e9 / 12)], rel=1e-5)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("country=UK", "ac"),
        ("Country != u.k.", "b"),
        ("country=US|UK and birth_year>=1850", "b"),
        ("birth year<=1810 & genre=novel", "c"),
        ("birth_year=1890.0", "b"),
        (["genre=novel", "author='Bo Ray'"], "b"),
        (None, "abcd"),
    ],
)
def test_conditions(condition, expected):
    assert "".join(BOOKS["id"].filter(satisfied(BOOKS, condition))) == expected


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("UK", "not a condition"),
        ("land=UK", "no column 'land'"),
        ("country=GB", "some are UK, US"),
        ("country=UK|USA", "no country is 'usa'"),
        ("genre!=tales", "some are tale, novel"),
        ("country<3", "'UK', which is not a number"),
        ("birth_year<old", "needs a number"),
        ("birth_year<1700", "nothing meets"),
    ],
)
def test_bad_conditions(condition, cause):
    with pytest.raises(LexageError, match=cause):
        satisfied(BOOKS, condition)


def test_a_space_from_a_subcorpus():
    space = lexage.train_space(BOOKS, model="beagle", dimensions=8, where="country=US")
    assert sorted(space.words) == ["cat", "sit"]


@pytest.mark.parametrize(
    "sheet",
    [
        "file,author,country\nlee/1.txt,Ann Lee,UK\nlee/2.txt,Ann Lee,UK\nray/1.txt,Bo Ray,US\n",
        "Books\n\nAuthor;Country;Path\n"
        "Ann Lee;UK;C:\\b\\Lee\\1\nAnn Lee;UK;2\nBo Ray;US;b/ray/1.TXT\n",
        "folder,author,country\nray,Bo Ray,US\nlee,Ann Lee,UK\n",
    ],
)
def test_a_folder_of_books_with_a_sheet_among_them(write, sheet):
    for name, text in {"lee/1": "One dog.", "lee/2": "Two dogs.", "ray/1": "A cat."}.items():
        write(f"books/{name}.txt", text)
    folder = write("books/metadata.csv", sheet).parent
    experience = lexage.count_experience(folder, by="author")
    assert tallies(experience) == {"Ann Lee": tally("one dog two dogs"), "Bo Ray": tally("a cat")}
    assert experience.column("country").to_list() == ["UK", "US"]
    space = lexage.train_space(folder, model="beagle", dimensions=8, where="country=US")
    assert space.words.to_list() == ["cat"]


def test_a_matrix_with_pandas_labels_and_codes_for_unknown_years():
    authors = pd.DataFrame({"section": [*"abc"], "born": [1800, 9999, 0]})
    experience = Experience.from_matrix(np.eye(3, dtype=int), pd.Index(["The", "a", "of"]), authors)
    assert tallies(experience)["a"] == {"the": 1}
    assert experience.meets("born<1900").tolist() == [True, False, False]


def test_text_in_another_language_is_refused():
    texts = ["Le chat est dans la maison, et il ne veut pas de la soupe."] * 20
    for verb in (lexage.count_experience, lexage.train_space):
        with pytest.raises(LexageError, match="give --lang fr"):
            verb(texts)
    assert lexage.count_experience(texts, lang="fr").words[0] == "la"


def test_sheets_that_do_not_fit(write, caplog):
    book = write("emma.txt", "One dog.").parent
    write("kim.txt", "A cat.")
    for rows, cause in {
        (("x", "UK"),): "no column names the texts",
        (("emma", "UK"), ("Emma.txt", "US")): "two rows that differ",
    }.items():
        with pytest.raises(LexageError, match=cause):
            lexage.count_experience(book, metadata=pl.DataFrame(rows, ["a", "b"], orient="row"))
    sections = lexage.count_experience(book, metadata=[{"file": "kim", "country": "UK"}]).sections
    assert sections["country"].to_list() == [None, "UK"]
    assert "no row for 1 text, such as 'emma.txt'" in caplog.text


@pytest.mark.parametrize("cells", [1, 10**6])
@pytest.mark.parametrize(
    "content",
    [
        "section,word,count\nA,the,1200\nA,null,1\nA,word,3\nB,The,4\nb,the,1\nB,word,2\n",
        'Counts\n\nWord;Freq;Author\nthe;"1.200";A\nnull;1,0;A\nword;3;A\n;;\nthe;5;B\nword;2;B\n',
        "word\tA\tB\tTotal\tpos\nthe\t1,200\t5\t1205\tdet\nnull\t1\t\t1\tn\nword\t3\t2\t5\tn\n",
        "B,word,A\n5.0E+00,the,1.2E+03\nNA,null,1\n2,word,3\n7,Total,1204\n",
        "section,the,null,word,total\nA,1200,1,3,1204\nB,5,0,2,7\nTotal,1205,1,5,1211\n",
        "Unnamed: 0,word,A,B,All\n0,the,1200,5,1205\n"
        "1,null,1,0,1\n2,word,3,2,5\n3,All,1204,7,1211\n",
        ",doc_id,born,book,the,null,word\n0,A,1775,0,1200,1,3\n1,B,1802,0,5,0,2\n",
        "file,born,term,0\nA,1775,the,1200\nA,1775,null,1\nA,1775,word,3\nB,,the,5\nB,,word,2\n",
        "author,country,birth_year,word,the,The,null\nA,UK,1810,3,1200,0,1\nB,US,1890,2,1,4,0\n",
    ],
)
def test_ones_own_counts_in_any_layout(write, monkeypatch, content, cells):
    monkeypatch.setattr(own_counts, "CELLS_AT_ONCE", cells)
    monkeypatch.setattr(own_counts, "FEWEST_ROWS", 1)
    experience = lexage.import_counts(write("counts.csv", content))
    assert tallies(experience) == {
        "A": {"the": 1200, "word": 3, "null": 1},
        "B": {"the": 5, "word": 2},
    }


def test_an_export_comes_back_whole(tmp_path):
    counted = lexage.count_experience(BOOKS, by="author")
    counted.long().write_parquet(tmp_path / "a.parquet")
    counted.long().write_excel(tmp_path / "a.xlsx")
    for table in (counted.long(), tmp_path / "a.parquet", tmp_path / "a.xlsx"):
        again = lexage.import_counts(table, metadata=counted.sections)
        assert tallies(again) == tallies(counted)
        assert again.sections.equals(counted.sections)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,A,B\nthe,3,2\ndog,1,2.5\n", "line 3: '2.5' is not a count"),
        ("section,word,count\nA,the,3\nA,cat,1\nA,dog,many\n", "line 4: 'many'"),
        ("section,word,count\nA,the,-3\n", "line 2: '-3'"),
        ("section,word,count\nA,the,3,4\n", "line 2: more cells"),
        ("section,count\nA,3\nB,2\n", "needs the columns"),
        ("word,A,B\nthe,3,1\ncat,1,1\ndog,#REF!,1\n", "line 4"),
        ("auteur;mot;fréquence\nA;le;3\nB;le;2\n", "needs the columns"),
        ("writer,word,year,tokens\nA,the,1900,3\nB,the,1950,2\n", "needs the columns"),
        ("x,y\nthe,3\n", "needs the columns"),
        ("section,word,count\n", "holds no counts"),
        ("", "is empty"),
    ],
)
def test_bad_counts(write, content, cause):
    with pytest.raises(LexageError, match=cause):
        lexage.import_counts(write("counts.csv", content))
