"""Adding what pretrained vectors and encoders know of an Exposure's words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.data import has_bundled
from lexage.exposure.encoder import PROMPT, Encoder
from lexage.exposure.exposure import Exposure
from lexage.exposure.links import ENGLISH_WORDS, agreement, english_words, nearest_english
from lexage.files.atomic import replacing
from lexage.files.saved import PathLike, fingerprint
from lexage.progress import log, progress
from lexage.spaces.pretrained import check_vectors, compact, read_vectors
from lexage.spaces.space import Space, read_space, write_space

DIMENSIONS = {"vectors": 128, "encoder": 160}
WORDS_PER_PART = 2000
LEAST_AGREEMENT = 0.2


def with_encoder(exposure: Exposure, encoder: PathLike | None, words: pl.Series) -> Exposure:
    """For one run. `train` saves an encoder's vectors for many."""
    with TemporaryDirectory() as scratch:
        return Pretrained(None, encoder).added_to(exposure, Path(scratch), words.unique().sort())


class Pretrained:
    """Both are opened at once, so that a wrong name stops a run before any training."""

    def __init__(self, vectors: PathLike | None, encoder: PathLike | None) -> None:
        given = {"vectors": vectors, "encoder": encoder}
        self.names = {kind: str(name) for kind, name in given.items() if name is not None}
        if vectors is not None:
            check_vectors(str(vectors))
        self.encode: Callable[[Sequence[str]], NDArray[np.float32]] | None = (
            None if encoder is None else Encoder(str(encoder))
        )

    def added_to(
        self, exposure: Exposure, scratch: Path, words: pl.Series | None = None
    ) -> Exposure:
        """For `words`, or else for all of the Exposure's."""
        if not self.names:
            return exposure
        words = exposure.words if words is None else words
        spaces = {}
        if "vectors" in self.names:
            spaces["vectors"] = read_vectors(self.names["vectors"], words)
        if self.encode is not None:
            spaces["encoder"] = self.encoded(words, scratch)
            lang = exposure.lang
            if has_bundled(f"translations/{lang}") and not has_bundled(f"neighbours/{lang}"):
                exposure = replace(exposure, neighbours=self.neighbours(words, lang, scratch))
        return replace(
            exposure,
            pretrained=exposure.pretrained
            | {kind: compact(space, DIMENSIONS[kind]) for kind, space in spaces.items()},
            settings=exposure.settings | {"pretrained": self.names},
        )

    def neighbours(self, words: pl.Series, lang: str, scratch: Path) -> pl.DataFrame | None:
        """None if the encoder does not put words near their English translations."""
        english = self.encoded(english_words()["english"][:ENGLISH_WORDS], scratch)
        found = nearest_english(self.encoded(words, scratch), english, lang)
        if agreement(found, lang) >= LEAST_AGREEMENT:
            return found
        log.warning("the encoder does not seem to be multilingual, so it finds no translations")
        return None

    def encoded(self, words: pl.Series, scratch: Path) -> Space:
        """Each finished part is kept in `scratch`, for a killed run to resume from."""
        assert self.encode is not None
        parts = []
        with progress("encoding words", len(words)) as advance:
            for start in range(0, len(words), WORDS_PER_PART):
                part = words[start : start + WORDS_PER_PART]
                key = fingerprint(self.names["encoder"], PROMPT, part.to_list())
                if not (path := scratch / f"encoded-{key}.npz").exists():
                    with replacing(path) as temporary:
                        write_space(Space(part, self.encode(part.to_list())), temporary)
                parts.append(read_space(path).vectors)
                advance(len(part))
        # A transformer has a few huge dimensions, which would drown the rest.
        states = np.concatenate(parts)
        states -= states.mean(axis=0)
        states /= states.std(axis=0).clip(1e-9)
        return Space(words, states)
