"""The recall task: does a recall's cosine to its source follow people's score for it?"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.decoding import format_suffix, read_text
from lexage.files.saved import PathLike
from lexage.files.tables import frame_table
from lexage.memory.contenders import Contenders, Spaces
from lexage.memory.result import TaskResult
from lexage.ratings.tasks import Sheet, TableLike, filled_down
from lexage.resampling.assess import assess
from lexage.resampling.measures import correlation, partial_correlation
from lexage.spaces.entries import split_words

BASELINE = "word count"
SOURCE_NAMES = ["(?:source|original|story|passage) text", "source|original|narrative|story|passage"]


def recall_task(
    task: TableLike,
    spaces: Spaces,
    *,
    source: PathLike | None = None,
    dimensions: int | Sequence[int] | None = None,
    text_column: str | None = None,
    value_column: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> TaskResult:
    """`r` between cosine and score, and `partial_r` once the recall's length is held constant.

    `task` has `recall`, `score` and `source`, unless the one `source` is given, as a file or text.
    The last row of the summary is the baseline: the recall's word count in place of a cosine.
    """
    contenders = Contenders.load(spaces, dimensions, lang)
    if isinstance(task, str | os.PathLike) and format_suffix(Path(task)) == ".json":
        sheet = _from_json(Path(task).expanduser(), reading.get("encoding"), contenders.lang)
    else:
        sheet = Sheet.read(task, contenders.lang, text_column or "recall", **reading)
    rows = _read(sheet, source, text_column, value_column, contenders.lang)
    cosines = contenders.cosines(rows["source"], rows["recall"], (False, False))
    used = contenders.shared(~np.isnan(cosines), "recall")
    lengths = np.bincount(split_words(rows["recall"], contenders.lang)["text"], minlength=len(used))

    predictors, scores = np.vstack([cosines, lengths])[:, used], rows["score"].to_numpy()[used]
    measures = {
        "r": correlation(predictors, scores),
        "partial_r": partial_correlation(predictors, scores, predictors[-1]),
    }
    counts = {"n": int(used.sum()), "skipped": int((~used).sum())}
    tables = assess([*contenders.names, BASELINE], measures, np.flatnonzero(used), seed, **counts)
    shown = rows.select("id", "score", words=lengths, skipped=~used)
    return TaskResult("recall", *tables, contenders.items(shown, cosine=cosines))


def _read(
    sheet: Sheet, source: PathLike | None, texts: str | None, values: str | None, lang: str
) -> pl.DataFrame:
    cells = sheet.table.cells
    names = ["(?:recall|summary|retelling)(?: text)?", "text|response"]
    recalls = sheet.choose("recall", texts, "--text-column", names)
    scores = sheet.choose("score", values, "--value-column", ["scores?", "rating|mark"])
    if source is not None:
        sources = pl.repeat(_document(source, lang), cells.height, eager=True)
    else:
        column = sheet.choose("source", None, "a file as --source", SOURCE_NAMES)
        sources = filled_down(cells[column])
        sheet.refuse(
            (sources != "")
            & (2 * sources.str.len_chars() < cells[recalls].str.len_chars().median()),
            f"column {column!r} holds only a name; put the source's text there, or give --source",
        )
    named = sheet.matching("id") or sheet.matching("participant|subject|child|name")
    ids = (
        cells[named[0]] if named else pl.int_range(1, cells.height + 1, eager=True).cast(pl.String)
    )
    rows = {"id": ids, "source": sources, "recall": cells[recalls], "score": sheet.numbers(scores)}
    return sheet.usable(pl.DataFrame(rows), "source", "score")


def _document(source: PathLike, lang: str) -> str:
    from lexage.reading.texts import Texts

    rows = pl.concat(batch.rows for batch in Texts.of(source, lang))
    if rows["id"].n_unique() != 1 or not (text := rows["text"].str.join().item().strip()):
        raise LexageError(f"{source}: --source needs a file that holds one text")
    return str(text)


def _from_json(path: Path, encoding: str | None, lang: str) -> Sheet:
    """A source and its `recalls`. Scorers' lists of `clauses_recalled` give a mean count."""
    content = read_text(path, encoding, lang)
    try:
        whole = json.loads(content)
        rows = []
        for story in whole if isinstance(whole, list) else [whole]:
            shared = {key: story[key] for key in ("source", "narrative") if key in story}
            for recall in story.get("recalls", [story]):
                row = shared | {"id" if key == "n" else key: cell for key, cell in recall.items()}
                if marks := row.pop("clauses_recalled", None):
                    lists = marks.values() if isinstance(marks, dict) else marks
                    row.setdefault("score", np.mean([len(set(one)) for one in lists]))
                rows.append({key: None if cell is None else str(cell) for key, cell in row.items()})
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise LexageError(
            f'{path}: is not JSON such as {{"source": "...", "recalls": [{{"text": "...", '
            '"score": 3}]}'
        ) from error
    return Sheet(frame_table(pl.DataFrame(rows, infer_schema_length=None), str(path)))
