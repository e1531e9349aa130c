"""The models by name, and their options."""

from dataclasses import fields
from typing import Any

from lexage.errors import LexageError, require_one_of
from lexage.spaces.beagle import Beagle
from lexage.spaces.lda import LDA
from lexage.spaces.lsa import LSA, WordMaturity
from lexage.spaces.word2vec import Word2Vec

Model = Word2Vec | LSA | Beagle | LDA

MODELS: dict[str, type[Model]] = {
    "word2vec": Word2Vec,
    "lsa": LSA,
    "beagle": Beagle,
    "maturity": WordMaturity,
    "lda": LDA,
}


def take_fields(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Remove from `options`, and return, those that are fields of this dataclass."""
    return {item.name: options.pop(item.name) for item in fields(kind) if item.name in options}


def named_model(name: str, options: dict[str, Any]) -> Model:
    """Its own options are removed from `options`. One that is for another model is refused."""
    require_one_of("model", name, MODELS)
    model = MODELS[name](**take_fields(MODELS[name], options))
    for other, kind in MODELS.items():
        for option in take_fields(kind, options):
            raise LexageError(f"--{option.replace('_', '-')} is for {other}, not for {name}")
    return model
