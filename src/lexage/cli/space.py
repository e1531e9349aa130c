"""`lexage space`: training a semantic space, and looking into it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError
from lexage.progress import log

SpacePath = Annotated[Path, Argument(metavar="SPACE", help=shared.SPACE)]
Dimensions = Annotated[int, Option(help="The length of a vector.")]
MinCount = Annotated[int, Option(help="Rarer words get no vector.")]
Cut = Annotated[int | None, Option(help="Of an LSA space, only the first so many.")]


@dataclass
class Training(shared.CorpusReading):
    preprocess: Annotated[
        str,
        Option(help="lemmas, without function words; or paper: every word, only lower-cased."),
    ] = "lemmas"
    where: shared.Where = None
    metadata: shared.Metadata = None
    sample: Annotated[
        int | None, Option(metavar="WORDS", help="Read only random passages, up to this size.")
    ] = None
    seed: shared.Seed = 0
    workers: shared.Workers = None


def _train(model: str, corpus: list[Path], out: Path, training: Training, **own: Any) -> None:
    space = lexage.train_space(corpus, out, model=model, **training.options, **own)
    log.info("saved %s: %s", out, space)


@shared.on_cluster
def lsa(
    corpus: shared.CorpusPaths,
    out: shared.ModelOut,
    training: Training,
    dimensions: Dimensions = 400,
    min_count: MinCount = 2,
    paragraph_tokens: Annotated[
        int, Option(help="Join shorter paragraphs, such as lines of speech, up to this length.")
    ] = 0,
) -> None:
    """Latent semantic analysis of paragraphs, with log-entropy weights."""
    _train("lsa", **locals())


@shared.on_cluster
def beagle(
    corpus: shared.CorpusPaths,
    out: shared.ModelOut,
    training: Training,
    dimensions: Dimensions = 1024,
    binding: Annotated[
        str, Option(help="How word order is learned: convolution, permutation or none.")
    ] = "convolution",
    ngram: Annotated[int, Option(help="The longest n-gram that convolution binds.")] = 7,
    window: Annotated[int, Option(help="Words on each side that permutation takes.")] = 2,
    context: Annotated[bool, Option(help="Learn from the sentence's other words.")] = True,
    min_count: MinCount = 1,
    only_words: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Learn only a list's or a task's words. May be repeated."),
    ] = None,
    stop_words: Annotated[
        Path | None, Option(metavar="FILE", help="Words that are no context. Else function words.")
    ] = None,
) -> None:
    """BEAGLE: each word's context and order, summed over its sentences."""
    _train("beagle", **locals())


@shared.on_cluster
def word2vec(
    corpus: shared.CorpusPaths,
    out: shared.ModelOut,
    training: Training,
    prediction: shared.Prediction,
    dimensions: Dimensions = 300,
    min_count: MinCount = 5,
) -> None:
    """word2vec, on one core."""
    own = {"dimensions": dimensions, "min_count": min_count} | prediction.options
    _train("word2vec", corpus, out, training, **own)


def _opened(path: Path, dimensions: int | None, lang: str | None = None) -> lexage.Space:
    space = lexage.Space.load(path, lang)
    return space if dimensions is None else space.truncated(dimensions)


def neighbours(
    space: SpacePath,
    words: Annotated[list[str], Argument(metavar="WORD...", help="Words or phrases.")],
    output: shared.Output,
    number: Annotated[int, Option("--number", "-n", help="Neighbours for each word.")] = 10,
    dimensions: Cut = None,
    lang: shared.ModelLang = None,
) -> None:
    """Each word's nearest neighbours, by cosine."""
    output.show(lexage.neighbours(_opened(space, dimensions, lang), words, number))


def export(
    space: SpacePath,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Text, or binary if it ends in .bin. Else stdout.")
    ] = None,
    dimensions: Cut = None,
) -> None:
    """Write a space in word2vec's format, which gensim loads."""
    shared.protect_inputs({"space": space, "out": out})
    _opened(space, dimensions).export(out)


def import_(
    file: Annotated[Path, Argument(help="word2vec, GloVe or fastText vectors.")],
    out: shared.ModelOut,
    lang: shared.ModelLang = None,
) -> None:
    """Save a file of vectors as a space, which opens faster."""
    from lexage.files.saved import check_destination

    check_destination(out, "space")
    (space := lexage.Space.load(file, lang)).save(out)
    log.info("saved %s: %s", out, space)


def add(
    spaces: Annotated[list[Path], Argument(metavar="SPACE...", help="Made with one --seed.")],
    out: shared.ModelOut,
) -> None:
    """Add up BEAGLE spaces from parts of a corpus."""
    if any(out.resolve() == space.resolve() for space in spaces):
        raise LexageError(f"{out}: is also an input; choose another --out")
    log.info("saved %s: %s", out, lexage.add_spaces(spaces, out))


COMMANDS = (lsa, beagle, word2vec, neighbours, export, import_, add)
