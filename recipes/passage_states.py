"""Sample passages like CLEAR's from the corpus, and store a transformer's state for each sentence.

    python recipes/passage_states.py DATA WORK [PART...]

english_terms.py learns from these. Finished parts are kept, and each takes one core for five
minutes, so two commands can share the work. It needs the `encoder` extra.
"""

import re
import sys
from pathlib import Path

import numpy as np
import polars as pl

from lexage.language.tokens import token_spans, tokenise

# Its middle layer predicted teachers' judgements better than its last, or any layer of MiniLM.
MODEL, LAYER = "sentence-transformers/all-mpnet-base-v2", 6
PARTS = 8
PASSAGES_IN_A_PART = {
    "en/children-books": 560,
    "en/fairy-tales": 75,
    "en/storybooks": 110,
    "en/adult-books": 225,
    "en-older/older-books": 150,
    "en/vikidia": 225,
    "en/wikipedia": 400,
    "en/textbooks": 165,
    "en/oanc": 65,
    "en/gum": 25,
}
PASSAGE = r"""(?m)^[A-Z"“‘'](?:[^ \n]+[ \n]+){135,190}[^ \n]*[a-z]{3}[.!?]["”’']?[ \n]"""


def passages(data: Path, part: int) -> pl.Series:
    chosen = []
    for name, size in PASSAGES_IN_A_PART.items():
        texts = pl.read_parquet(data / "corpora" / f"{name}.parquet")["text"]
        found = pl.Series([match for text in texts for match in re.findall(PASSAGE, text + "\n")])
        chosen.append(found.shuffle(0).gather_every(PARTS, part - 1).head(size))
    return pl.concat(chosen).str.strip_chars()


def sentence_states(texts: pl.Series) -> dict[str, np.ndarray]:
    """`states`: each sentence's mean state. `pieces`: how many word pieces that is a mean of."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    splitter, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    model.encoder.layer = model.encoder.layer[:LAYER]
    settings = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    model = torch.ao.quantization.quantize_dynamic(model, settings, dtype=torch.qint8)

    tokens = tokenise(texts, ignore_case=True)
    starts = token_spans(texts)[0][tokens.sentence_starts]
    by_text = np.split(starts, np.searchsorted(tokens.sentence_starts, tokens.text_starts[1:]))
    states, pieces = [], []
    with torch.inference_mode():
        for text, sentences in zip(texts, by_text, strict=True):
            split = splitter(text, return_offsets_mapping=True, truncation=True, max_length=384)
            hidden = model(torch.tensor([split["input_ids"]])).last_hidden_state[0, 1:-1].numpy()
            offsets = np.array(split["offset_mapping"])[1:-1, 0]
            owners = (np.searchsorted(sentences, offsets, "right") - 1).clip(0)
            belongs = (owners == np.arange(len(sentences))[:, None]).astype(np.float32)
            pieces.append(belongs.sum(axis=1))
            states.append((belongs @ hidden / pieces[-1].clip(1)[:, None]).astype(np.float16))
    return {
        "states": np.concatenate(states),
        "pieces": np.concatenate(pieces),
        "sentences": np.array([len(sentences) for sentences in by_text]),
    }


def load(data: Path, work: Path, part: int) -> tuple[pl.Series, dict[str, np.ndarray]]:
    texts, states = work / f"passages-{part}.parquet", work / f"states-{part}.npz"
    if not states.exists():
        work.mkdir(parents=True, exist_ok=True)
        passages(data, part).to_frame("text").write_parquet(texts)
        np.savez(states, **sentence_states(pl.read_parquet(texts)["text"]))
    return pl.read_parquet(texts)["text"], dict(np.load(states))


if __name__ == "__main__":
    for number in map(int, sys.argv[3:] or range(1, PARTS + 1)):
        load(Path(sys.argv[1]), Path(sys.argv[2]), number)
