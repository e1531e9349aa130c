"""Needs the `encoder` extra. The models are made here, with random weights."""

import numpy as np
import pytest
from planted import SMALL

import lexage
from lexage.exposure import encoder as module
from lexage.exposure.encoder import PROMPT, Encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

WORDS = ["cat", "catalog", "car", "ice cream", "a", "cats", "zebra"]


def saved_model(kind, folder):
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([PROMPT, *WORDS], vocab_size=400, min_frequency=1)
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = kind.config_class(vocab_size=400, num_hidden_layers=3, initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    kind(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", ["LlamaForCausalLM", "BertModel"])
def test_batches_give_what_each_word_gives_alone(kind, tmp_path, monkeypatch):
    encoder = Encoder(saved_model(getattr(transformers, kind), tmp_path))
    prompt = encoder.tokeniser(PROMPT)["input_ids"]
    monkeypatch.setattr(module, "TOKENS_PER_BATCH", len(prompt) + 6)

    def alone(word):
        if kind == "BertModel":
            return encoder.model(torch.tensor([encoder.tokeniser(word)["input_ids"]]))[0][0].mean(0)
        ids = prompt + encoder.tokeniser(f" {word}")["input_ids"]
        return encoder.model(torch.tensor([ids]))[0][0, -1]

    np.testing.assert_allclose(encoder(WORDS), [alone(word).numpy() for word in WORDS], atol=1e-4)


def test_train_encodes_the_dictionary_too(world, tmp_path):
    model = saved_model(transformers.BertModel, tmp_path / "model")
    lexage.train(world.corpus, tmp_path / "out", encoder=model, **SMALL)
    space = lexage.Exposure.load(tmp_path / "out").pretrained["encoder"]
    assert {"kinase", *world.words["word"]} <= set(space.words)
    with pytest.raises(lexage.LexageError, match="cannot load the encoder"):
        lexage.train(world.corpus, encoder=tmp_path)
