"""The bundled English Exposure: a trained one, cut down to real words and compact numbers."""

from dataclasses import replace
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexage import Exposure, Space
from lexage.exposure.describe import OWN_DIMENSIONS
from lexage.exposure.pretrained import Pretrained
from lexage.language.dictionary import dictionary_words
from lexage.spaces.pretrained import compact

VECTORS, ENCODER = "en_core_web_lg", "HuggingFaceTB/SmolLM2-1.7B"


def for_the_wheel(
    trained: Exposure, also: set[str], pretrained: Pretrained, scratch: Path
) -> Exposure:
    """`also` are forms that get vectors of their own, though the dictionary lacks them."""
    words = pl.Series("word", sorted({*dictionary_words("en"), *also}))
    is_real = pl.col("word").is_in(words.implode())
    kept = trained.space.words.is_in(words.implode())
    space = Space(trained.space.words.filter(kept), trained.space.vectors[kept.to_numpy()])
    features = trained.features.filter(is_real).with_columns(
        cs.matches("^(cosine|neighbour|integration_mean|inverse_average)").round(2),
        cs.matches("^(frequency|slope|inverse_slope)").round_sig_figs(2),
    )
    inputs = [entry | {"path": Path(entry["path"]).name} for entry in trained.provenance["inputs"]]
    exposure = replace(
        trained,
        features=features,
        usage=trained.usage.filter(is_real),
        space=compact(space, OWN_DIMENSIONS),
        provenance={key: trained.provenance[key] for key in ("lemmatiser", "words")}
        | {"inputs": inputs},
    )
    return pretrained.added_to(exposure, scratch, words)
