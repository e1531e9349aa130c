"""Adding what pretrained vectors and encoders know of an Exposure's words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.exposure.encoder import PROMPT, Encoder
from lexage.exposure.exposure import Exposure
from lexage.files.saved import PathLike, fingerprint, replacing
from lexage.progress import progress
from lexage.spaces.pretrained import check_vectors, compact, read_vectors
from lexage.spaces.space import Space, read_space, write_space

DIMENSIONS = {"vectors": 128, "encoder": 160}
WORDS_PER_PART = 2000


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
            states = self._states(self.encode, words, scratch)
            # A transformer has a few huge dimensions, which would drown the rest.
            states -= states.mean(axis=0)
            states /= states.std(axis=0).clip(1e-9)
            spaces["encoder"] = Space(words, states)
        return replace(
            exposure,
            pretrained={kind: compact(space, DIMENSIONS[kind]) for kind, space in spaces.items()},
            settings=exposure.settings | {"pretrained": self.names},
        )

    def _states(
        self,
        encode: Callable[[Sequence[str]], NDArray[np.float32]],
        words: pl.Series,
        scratch: Path,
    ) -> NDArray[np.float32]:
        """Each finished part is kept in `scratch`, for a killed run to resume from."""
        parts = []
        with progress("encoding words", len(words)) as advance:
            for start in range(0, len(words), WORDS_PER_PART):
                part = words[start : start + WORDS_PER_PART]
                key = fingerprint(self.names["encoder"], PROMPT, part.to_list())
                if not (path := scratch / f"encoded-{key}.npz").exists():
                    with replacing(path) as temporary:
                        write_space(Space(part, encode(part.to_list())), temporary)
                parts.append(read_space(path).vectors)
                advance(len(part))
        return np.concatenate(parts)
