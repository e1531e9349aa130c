import inspect
import io
import json
from dataclasses import asdict

import polars as pl
import pytest
from matplotlib.image import imread
from planted import SMALL

import lexage
from lexage.cli import commands, experience, space
from lexage.cli.options import with_groups
from lexage.corpus.curriculum import Curriculum
from lexage.corpus.encode import Encoding
from lexage.experience.searching import Searching

SMALL_FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]


def test_from_corpus_to_word(world, cli, tmp_path, write, monkeypatch):
    exposure, lexicon = tmp_path / "en.exposure", tmp_path / "en.lexicon"
    trained = cli("train", world.corpus, "--out", exposure, *SMALL_FLAGS)
    assert (trained.code, trained.out) == (0, "")
    assert lexage.Exposure.load(exposure).features.equals(world.exposure.features)

    paper = ("--exposure", exposure, "--model", "forest", "--features", "paper")
    evaluated = cli("evaluate", world.ratings, *paper, "--folds", 3, "--format", "json")
    (row,) = json.loads(evaluated.out)
    assert {"model", "n", "r2", "r", "mae", "nmae", "interval_coverage"} <= set(row)
    assert row["r2"] > 0.8
    assert "480 words from columns 'word' and 'age'" in evaluated.err

    assert cli("fit", world.ratings, "--exposure", exposure, "--out", lexicon).code == 0
    word, age = world.words["word", "age"].row(0)
    listed = write("words.txt", "the\nzxqv\n")
    found = cli("word", word, "--file", listed, "--lexicon", lexicon, "--format", "csv")
    table = pl.read_csv(found.out.encode())
    assert table.columns == [
        "word",
        "lemma",
        "age",
        "low",
        "high",
        "basis",
        "senses_differ",
        "unit",
    ]
    assert table["basis"].to_list() == ["rated", "estimated", "unknown"]
    assert table["age"][0] == age
    assert found.out.endswith("zxqv,zxqv,,,,unknown,,years\n")

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"the\n")))
    assert cli("word", "--file", "-", "--lexicon", lexicon).out.split()[-2] == "estimated"
    cli("export", lexicon, "--out", tmp_path / "all.csv")
    saved = lexage.Lexicon.load(lexicon).table
    assert pl.read_csv(tmp_path / "all.csv", schema=saved.schema).equals(saved)


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        (commands.train, [Encoding, Curriculum, lexage.Word2Vec]),
        (space.word2vec, [Encoding, lexage.Word2Vec]),
        (space.lsa, [Encoding, lexage.LSA]),
        (space.beagle, [Encoding, lexage.Beagle]),
        (experience.optimize, [Searching]),
    ],
)
def test_the_commands_defaults_are_the_librarys(command, kinds):
    flags = inspect.signature(with_groups(command)).parameters
    for name, default in (item for kind in kinds for item in asdict(kind()).items()):
        if flags[name].default is None and default:  # left to the model, and stated in the help
            assert f": {default}" in flags[name].annotation.__metadata__[0].help
        else:
            assert (flags[name].default or None) == (
                "adults" if name == "speakers" else default or None
            )


def test_every_public_name_can_be_imported():
    assert [getattr(lexage, name).__name__ for name in lexage.__all__] == lexage.__all__


@pytest.mark.parametrize(
    ("analysis", "columns", "rows"),
    [
        ("reliability", "feature mean sd spearman n", 40),
        ("correlations --vif", "feature", None),
        ("importance RATINGS", "feature importance r", None),
        ("ablation RATINGS --model linear", "features model n r2", 5),
        ("order RATINGS --model linear,lasso-bic", "order model n r2", 4),
        ("growth RATINGS --model linear", "growth model n r2", 2),
        ("size RATINGS --model linear --dimensions 8 --dimensions 16", "dimensions model n r2", 2),
        ("predictions RATINGS --model linear", "word rating fold predicted low high", 480),
        ("disparity", "exposure stage passages words vocabulary disparity", 10),
        ("trajectories WORD $x^$", "word lemma stage cosine per_million", 20),
    ],
)
def test_each_analysis_gives_a_table_and_a_plot(world, cli, tmp_path, analysis, columns, rows):
    values = {"RATINGS": world.ratings, "WORD": world.words["word"][0]}
    arguments = [values.get(part, part) for part in analysis.split()]
    files = ("--out", tmp_path / "table.csv", "--plot", tmp_path / "plot.png")
    assert cli("analyse", *arguments, "--exposure", world.folder, *files).code == 0
    table = pl.read_csv(tmp_path / "table.csv")
    assert table.columns[: len(columns.split())] == columns.split()
    assert table.height == rows if rows else table.height > 5
    pixels = imread(tmp_path / "plot.png")
    assert (pixels[..., 0] != pixels[..., 2]).mean() > 0.001  # something is drawn in colour


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train empty.txt --out new", "corpus is empty"),
        ("train tiny.txt --out new", "corpus is too small"),
        ("train repeated.txt --out new", "corpus is too small"),
        ("train missing.txt --out new", "no such file"),
        ("train CORPUS --out new --stages 1", "stages must be at least 3"),
        ("train CORPUS --out new --workers 0", "workers must be at least 1"),
        ("train CORPUS --out new --lang xx", "unknown language 'xx'"),
        ("train CORPUS --out .", "lexage did not write it"),
        ("evaluate few.csv --exposure EXPOSURE", "too few rated words"),
        ("evaluate missing.csv --exposure EXPOSURE", "No such file"),
        ("evaluate RATINGS --exposure new", "not a saved exposure"),
        ("evaluate RATINGS --exposure EXPOSURE --model tree", "choose from gp, forest"),
        ("evaluate RATINGS --exposure EXPOSURE --value-column x", "no column 'x'"),
        ("evaluate RATINGS --exposure EXPOSURE --format xml", "unknown format"),
        ("evaluate RATINGS --exposure EXPOSURE --lang it", "language is en, not it"),
        ("evaluate few.csv --exposure EXPOSURE --out few.csv", "is also an input"),
        ("fit few.csv --exposure EXPOSURE --out new", "too few rated words"),
        ("fit RATINGS --exposure EXPOSURE --out EXPOSURE", "already holds a saved exposure"),
        ("fit RATINGS --out new --scale 7 1", "the lowest rating and then the highest"),
        ("fit RATINGS --out new --scale 1 7", "is outside --scale 1 7"),
        ("fit RATINGS --out new --rated drop", "choose from keep"),
        ("fit RATINGS --out new --lang it", "is in the right language (--lang it)"),
        ("fit RATINGS --out new --lang la", "wordfreq has no list for language 'la'"),
        ("fit RATINGS --out new --lang italian", "unknown language 'italian'"),
        ("fit RATINGS --out new --lang it --model forest", "the paper's features need a corpus"),
        ("fit --out new", "nothing can be transferred to language 'en'"),
        ("fit --out new --lang it --measure valence", "only ages can be transferred"),
        ("word cão --lang pt", "lexage fit --lang pt --out DIR"),
        ("fit RATINGS --out new --model svr --features usage", "use --model gp"),
        ("evaluate RATINGS --exposure EXPOSURE --features pretrained", "has no pretrained"),
        ("word dog --unit months", "--unit describes --ratings"),
        ("word dog --draws 0", "draws must be at least 1"),
        ("word dog --lexicon EXPOSURE", "needs a saved lexicon"),
        ("analyse disparity --exposure EXPOSURE --plot a.doc", "unknown plot format"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(
    world, cli, write, tmp_path, monkeypatch, command, message
):
    monkeypatch.chdir(tmp_path)
    files = {
        "empty.txt": "",
        "tiny.txt": "The cat sat.",
        "repeated.txt": "The cat sat. " * 3000,
        "few.csv": "word,age\ndog,3\ncat,4\n\n",
    }
    for name, content in files.items():
        write(name, content)
    values = {"CORPUS": world.corpus, "RATINGS": world.ratings, "EXPOSURE": world.folder}
    result = cli(*(values.get(part, part) for part in command.split()))
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
