import json
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

import lexage

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "memory"
FILES = {
    "vocabulary": "vocabulary.csv",
    "association": "associations.csv",
    "recall": "recalls.csv",
    "category": "categories.csv",
}


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memory") / "tiny"
    lexage.train_space(EXAMPLES / "corpus.txt", folder, dimensions=15, min_count=1)
    return folder


@pytest.fixture
def take(cli, space):
    def taken(task, file, *options):
        source = ("--source", EXAMPLES / "story.txt") * (task == "recall")
        return cli("memory", task, file, "--space", space, "--format", "json", *source, *options)

    return taken


def test_the_manuals_commands_run(cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "memory.md").read_text("utf-8")
    commands = [line for line in manual.splitlines() if line.startswith("    lexage ")]
    assert len(commands) >= 6
    for command in commands:
        result = cli(*shlex.split(command, comments=True)[1:])
        assert result.code == 0, (command, result.err)


@pytest.mark.parametrize("task", FILES)
def test_each_task_has_its_tables_a_sweep_and_a_plot(take, task, tmp_path):
    options = ("--dimensions", "5,15", "--plot", tmp_path / "plot.png")
    tables = {
        name: pl.DataFrame(
            json.loads(take(task, EXAMPLES / FILES[task], "--show", name, *options).out)
        )
        for name in ("summary", "intervals", "pairs", "items")
    }
    assert tables["summary"]["space"][:2].to_list() == ["tiny:5", "tiny:15"]
    row, items = tables["summary"].row(0, named=True), tables["items"].filter(space="tiny:5")
    assert (items.height, items["skipped"].sum()) == (row["n"] + row["skipped"], row["skipped"])
    assert tables["intervals"]["low", "high"].row(0) == (row["low"], row["high"])
    assert tables["pairs"]["p"][0] == tables["summary"]["p"][1]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("task", FILES)
def test_tasks_as_people_save_them(take, task, write, tmp_path):
    table = pl.read_csv(EXAMPLES / FILES[task])
    loud = table.rename(lambda name: f" {name.upper()} ").write_csv(separator=";")
    table.write_excel(tmp_path / "task.xlsx")
    files = [
        write("task.csv", f"My study\n\n{loud}\n;;\n".replace("\n", "\r\n"), "utf-16"),
        write("task.tsv", table[:, ::-1].write_csv(separator="\t")),
        write("joined.csv", table[:3].write_csv() + table[3:].write_csv()),
        tmp_path / "task.xlsx",
    ]
    clean = take(task, EXAMPLES / FILES[task]).out
    assert [take(task, file).out for file in files] == [clean] * len(files)


@pytest.mark.parametrize("task", ["association", "category"])
def test_a_cue_that_is_written_once_holds_for_the_rows_below(take, write, task):
    table = pl.read_csv(EXAMPLES / FILES[task])
    merged = table.with_columns(pl.when(pl.first().is_first_distinct()).then(pl.first() + "."))
    assert (
        take(task, write("a.csv", merged.write_csv())).out == take(task, EXAMPLES / FILES[task]).out
    )


def test_a_panels_size_is_not_taken_for_a_count(take, write):
    table = pl.read_csv(EXAMPLES / "associations.csv").with_columns(participants=60)
    clean = take("association", write("a.csv", table.write_csv())).out
    for name in ("R1", "freq"):
        renamed = table.rename({"count": name, "participants": "N"})
        assert take("association", write("b.csv", renamed.write_csv())).out == clean


def test_no_column_of_definitions_is_passed_over(take, write):
    table = pl.read_csv(EXAMPLES / "vocabulary.csv").with_columns(notes=pl.col("word") + " is hard")
    renamed = table.rename({"close": "Related", "far": "far distractor"})
    clean = take("vocabulary", EXAMPLES / "vocabulary.csv").out
    assert take("vocabulary", write("a.csv", renamed.write_csv())).out == clean
    result = take("vocabulary", write("b.csv", table.rename({"close": "proche"}).write_csv()))
    assert "does column 'proche' hold definitions" in result.err


def test_a_title_is_no_source_and_a_school_grade_no_score(space):
    rows, story = pl.read_csv(EXAMPLES / "recalls.csv"), (EXAMPLES / "story.txt").read_text()
    with pytest.raises(lexage.LexageError, match="holds only a name"):
        lexage.recall_task(rows.with_columns(story=pl.lit("The Dog Story")), space)
    with pytest.raises(lexage.LexageError, match="which column holds the score"):
        lexage.recall_task(rows.rename({"score": "grade"}), space, source=story)
    silent = pl.concat([rows, pl.DataFrame({"id": ["h"], "score": [0]})], how="diagonal")
    result = lexage.recall_task(silent.to_dict(as_series=False), space, source=story, dimensions=9)
    assert result.summary["space", "n", "skipped"].row(0) == ("tiny:9", 7, 1)


def test_chosen_words_must_cover_a_tasks_texts():
    task, story = EXAMPLES / "recalls.csv", EXAMPLES / "story.txt"
    whole, both, part = (
        lexage.train_space(EXAMPLES / "corpus.txt", model="beagle", dimensions=64, only_words=words)
        for words in (None, [task, story], task)
    )
    r = lexage.recall_task(task, [whole, both], source=story).summary["r"]
    assert r[0] == pytest.approx(r[1], abs=1e-4)
    with pytest.raises(lexage.LexageError, match="trained for chosen words"):
        lexage.recall_task(task, part, source=story)


def test_a_corpus_frequency_is_not_taken_for_production(take, write):
    table = pl.read_csv(EXAMPLES / "categories.csv").rename({"frequency": "freq"})
    both = table.with_columns(frequency=pl.int_range(pl.len()))
    clean = take("category", EXAMPLES / "categories.csv").out
    assert take("category", write("a.csv", both.write_csv())).out == clean
    doubtful = write("b.csv", both.with_columns(pl.col("frequency") + 1).write_csv())
    assert "--value-column: 'freq', 'frequency'" in take("category", doubtful).err
    assert take("category", doubtful, "--value-column", "freq").out == clean


def test_recalls_with_their_source_in_the_file(take, space, write):
    rows, story = pl.read_csv(EXAMPLES / "recalls.csv"), (EXAMPLES / "story.txt").read_text()
    marked = [
        {"n": name, "text": text, "clauses_recalled": {"a": [*range(score)], "b": [*range(score)]}}
        for name, score, text in rows.rows()
    ]
    once = rows.with_columns(source=pl.Series([story] + [None] * (rows.height - 1)))
    clean = json.loads(take("recall", EXAMPLES / "recalls.csv").out)
    for task in (
        write("a.json", json.dumps({"narrative": story, "recalls": marked})),
        once,
        once.to_dicts(),
    ):
        assert lexage.recall_task(task, space).summary.to_dicts() == clean


@pytest.mark.parametrize(
    ("task", "content", "cause"),
    [
        ("association", "cue,response\ndog,cat", "which column holds the count"),
        ("association", "cue,response,count\ndog,cat,3\ndog,bone,many", "line 3: 'many' is not"),
        ("association", "cue,response,count\ndog,cat,3\ndog,bone,-9", "line 3: a count cannot"),
        ("association", "cue,response,count\n", "no rows under"),
        ("category", "category,exemplar,frequency\nfruit,apple,3\nfruit,pear,1", "3 known"),
        ("vocabulary", "word,a,b\ndog,a pet,a car", "named correct"),
        ("vocabulary", "word,correct,far\ndog,a pet,a car\ncat,soft, small,a bus", "line 3: more"),
        ("recall", "recall,score\n,3", "none of the 1 recall"),
        ("recall", "", "is empty"),
    ],
)
def test_bad_tasks_get_one_clear_line(take, write, task, content, cause):
    result = take(task, write("task.csv", content))
    assert (result.code, result.out) == (1, "")
    assert cause in result.err.splitlines()[-1]


def test_import_export_and_add(cli, space, tmp_path):
    file, corpus = tmp_path / "tiny.vec", EXAMPLES / "corpus.txt"
    assert cli("space", "export", space, "--out", file).code == 0
    assert cli("space", "export", space).out == file.read_text("utf-8")
    assert cli("space", "export", file, "--out", file).code == 1
    assert "part of a saved" in cli("space", "export", space, "--out", space / "lexage.json").err
    assert cli("space", "import", file, "--out", tmp_path / "copy").code == 0
    answers = {cli("space", "neighbours", s, "dogs").out for s in (space, file, tmp_path / "copy")}
    assert len(answers) == 1
    assert "bark" in answers.pop()
    assert "only BEAGLE" in cli("space", "add", space, space, "--out", tmp_path / "sum").err
    cli("space", "beagle", corpus, "--dimensions", 8, "--out", part := tmp_path / "part")
    assert cli("space", "add", part, part, "--out", tmp_path / "sum").code == 0
    assert (
        lexage.Space.load(tmp_path / "sum").vectors == 2 * lexage.Space.load(part).vectors
    ).all()


def test_the_published_tasks(real_data):
    corpora = [real_data / "corpora/en" / f"{name}.parquet" for name in ("vikidia", "storybooks")]
    space, tasks = lexage.train_space(corpora, dimensions=200), real_data / "norms/tasks"
    for task, file, items in [
        (lexage.vocabulary_task, "vocabulary-stuvoc.csv", 150),
        (lexage.association_task, "associations-usf.csv", 72_176),
        (lexage.recall_task, "story-recall.json", 30),
        (lexage.category_task, "categories-battig1969.csv", 5229),
        (lexage.category_task, "categories-banks-connell.csv", 2236),
    ]:
        row = task(tasks / file, space).summary.row(0, named=True)
        assert row["n"] + row["skipped"] == items
        assert row["low"] > 0
