"""The models by name, and their options."""

from typing import Any

from lexage.errors import LexageError, require_one_of
from lexage.options import take_fields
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


def named_model(name: str, options: dict[str, Any]) -> Model:
    """Its own options are removed from `options`. One that is for another model is refused."""
    require_one_of("model", name, MODELS)
    model = MODELS[name](**take_fields(MODELS[name], options))
    for other, kind in MODELS.items():
        for option in take_fields(kind, options):
            raise LexageError(f"--{option.replace('_', '-')} is for {other}, not for {name}")
    return model
