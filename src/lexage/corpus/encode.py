"""From documents to a saved Corpus, in one streaming pass."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from lexage.corpus.corpus import Corpus
from lexage.corpus.sources import Sources, describe, list_sources
from lexage.corpus.tagging import load_tagger, retag, tagger_version
from lexage.corpus.writer import write_tokens
from lexage.data import bundled_languages
from lexage.errors import LexageError, require_at_least
from lexage.files.records import Reading, comma_separated
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.language.languages import language
from lexage.language.lemmas import require_language

FEWEST_TO_JUDGE = 200  # words


@dataclass(frozen=True)
class Encoding(Reading):
    """Everything but the input that decides what a Corpus holds."""

    tagger: str | None = None
    passage_tokens: int = 500

    def __post_init__(self) -> None:
        require_language(self.lang)
        require_at_least(10, passage_tokens=self.passage_tokens)
        object.__setattr__(self, "speakers", comma_separated(self.speakers))


def encode(
    sources: Sources, out: PathLike, *, workers: int | None = None, **options: Any
) -> Corpus:
    """Tokenise documents into a Corpus saved at `out`. `options` are the fields of `Encoding`.

    If `out` already holds the same input encoded in the same way, that is returned as it is.
    """
    encoding = Encoding(**options)
    inputs = list_sources(sources)
    origin = {
        "inputs": [describe(source) for source in inputs],
        "lexage": version("lexage"),
        "lemmatiser": _lemmatiser(encoding),
    }
    settings = json.loads(json.dumps(asdict(encoding)))
    try:
        earlier = open_saved(out, "corpus")
        if earlier.settings == settings and all(earlier.provenance[k] == origin[k] for k in origin):
            return Corpus.load(out)
    except LexageError:
        pass  # nothing whole to reuse

    with workspace(out, "corpus") as work:
        types, metadata = write_tokens(
            inputs, encoding, encoding.passage_tokens, work.draft, workers
        )
        if encoding.tagger:
            types = retag(work.draft, types, encoding.tagger, workers)
        types.write_parquet(work.draft / "types.parquet")
        metadata.write_parquet(work.draft / "metadata.parquet")
        words = int(types.filter("is_word")["count"].sum())
        work.publish(settings, origin | {"words": words, "documents": metadata.height})
    return Corpus.load(out)


@contextmanager
def encoded_for(
    work: Workspace, sources: Sources | Corpus, workers: int | None, options: dict[str, Any]
) -> Iterator[Corpus]:
    """The Corpus from which `work` is made. A killed run leaves it for the next to reuse."""
    try:
        if not isinstance(sources, Corpus):
            sources = encode(sources, work.scratch / "corpus", workers=workers, **options)
        yield sources
    except LexageError:
        if not options.get("tagger"):  # only tagging is slow enough to be worth keeping
            shutil.rmtree(work.scratch / "corpus", ignore_errors=True)
        raise


def encode_again(
    settings: dict[str, Any],
    provenance: dict[str, Any],
    sources: Sources | None,
    out: Path,
    workers: int | None,
) -> Corpus:
    """The Corpus that a saved model was made from. `sources` are needed if its files have moved."""
    if sources is None:
        sources = [entry.get("path", "") for entry in provenance["inputs"]]
        if not all(Path(path).is_file() for path in sources):
            raise LexageError("the corpus is not where it was; give it with --corpus")
    corpus = encode(sources, out, workers=workers, **settings)
    if not have_same_input(provenance, corpus.saved.provenance):
        raise LexageError("this corpus is not the one that the saved model was made from")
    return corpus


def check_language(corpus: Corpus) -> None:
    """Refuse text that is plainly in another language, by its share of function words."""
    words = corpus.types.filter("is_word")

    def share(lang: str) -> float:
        is_listed = words["word"].is_in(language(lang).function_words)
        return float(np.average(is_listed, weights=words["count"]))

    if not language(corpus.lang).function_words or words["count"].sum() < FEWEST_TO_JUDGE:
        return
    best = max(bundled_languages("lexicon"), key=share)
    if share(best) > max(0.2, 2 * share(corpus.lang)):
        raise LexageError(
            f"the corpus seems to be in {best!r}, not {corpus.lang!r}; give --lang {best}"
        )


def have_same_input(*provenances: dict[str, Any]) -> bool:
    return len({tuple(entry["sha256"] for entry in one["inputs"]) for one in provenances}) == 1


def _lemmatiser(encoding: Encoding) -> str:
    if encoding.tagger:
        return tagger_version(load_tagger(encoding.tagger))
    return "bundled dictionary" if encoding.lang == "en" else f"simplemma {version('simplemma')}"
