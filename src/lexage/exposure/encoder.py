"""A vector for each word from a pretrained transformer. Needs the `encoder` extra."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexage.errors import LexageError

# A language model reads each word as this list's next entry. The seven levels are model-labelled,
# and only show it what the list is about: its state is kept, never its answer.
PROMPT = (
    "When most American children learn the meaning of each word\n kitty: toddler\n tort: college\n"
    " fraction: grade 4\n hopscotch: kindergarten\n irony: high school\n unhelpful: grade 2\n"
    " mortgage: middle school\n"
)
# Later layers turn from what a word is to which token comes next.
DEPTH = 5 / 8
TOKENS_PER_BATCH = 900

Tokens = tuple[int, ...]


class Encoder:
    """`name` is a Hugging Face model, which is downloaded, or a folder that holds one."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

            __import__("torch")
        except ImportError as error:
            raise LexageError(
                "--encoder needs PyTorch: install lexage with its [encoder] extra"
            ) from error
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name)
            self.is_causal = any("CausalLM" in kind for kind in config.architectures or [])
            if self.is_causal:
                config.num_hidden_layers = round(DEPTH * config.num_hidden_layers)
            self.tokeniser = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(
                name, config=config, dtype="float32", use_safetensors=True
            )
        except (OSError, ValueError) as error:
            raise LexageError(f"cannot load the encoder {name!r}: {error}") from error
        self.model.eval().requires_grad_(False)

    def __call__(self, words: Sequence[str]) -> NDArray[np.float32]:
        texts = [f" {word}" if self.is_causal else word for word in words]
        pieces = self.tokeniser(texts, add_special_tokens=not self.is_causal)["input_ids"]
        read = self._last_states if self.is_causal else self._mean_states
        vectors = np.zeros((len(words), self.model.config.hidden_size), np.float32)
        for rows, states in read([tuple(ids) for ids in pieces]):
            vectors[rows] = states.numpy()
        return vectors

    def _mean_states(self, pieces: list[Tokens]) -> Iterator[tuple[list[int], Any]]:
        import torch

        lengths = np.array([len(ids) for ids in pieces])
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, -(-len(alike) * length // TOKENS_PER_BATCH)):
                ids = torch.tensor([pieces[row] for row in rows])
                yield rows.tolist(), self.model(input_ids=ids).last_hidden_state.mean(1)

    def _last_states(self, pieces: list[Tokens]) -> Iterator[tuple[list[int], Any]]:
        """Words go through as one tree, so the prompt and shared beginnings are read once."""
        import torch

        prompt = tuple(self.tokeniser(PROMPT)["input_ids"])
        for rows, nodes in _trees([prompt + ids for ids in pieces]):
            mask = np.full((len(nodes), len(nodes)), np.finfo(np.float32).min, np.float32)
            for path, node in nodes.items():
                if len(path) > 1:
                    mask[node] = mask[nodes[path[:-1]]]
                mask[node, node] = 0
            states = self.model(
                input_ids=torch.tensor([[path[-1] for path in nodes]]),
                position_ids=torch.tensor([[len(path) - 1 for path in nodes]]),
                attention_mask=torch.from_numpy(mask)[None, None],
                use_cache=False,
            ).last_hidden_state[0]
            yield rows, states[[nodes[prompt + pieces[row]] for row in rows]]


def _trees(paths: list[Tokens]) -> Iterator[tuple[list[int], dict[Tokens, int]]]:
    """Batches of the paths' numbers, each with a place for every beginning of those paths."""
    rows: list[int] = []
    nodes: dict[Tokens, int] = {}
    for row in sorted(range(len(paths)), key=paths.__getitem__):
        rows.append(row)
        for end in range(1, len(paths[row]) + 1):
            nodes.setdefault(paths[row][:end], len(nodes))
        if len(nodes) >= TOKENS_PER_BATCH:
            yield rows, nodes
            rows, nodes = [], {}
    if rows:
        yield rows, nodes
