"""Models written as plainly as their definitions."""

from collections import Counter

import numpy as np


def beagle_from_scratch(sentences, model, stop_words, seed=0):
    """Each word's memory. Only the random vectors and permutations come from the model."""
    words = sorted({word for sentence in sentences for word in sentence})
    environment = dict(zip(words, model.environment(words, seed).astype(float), strict=True))
    binder, size = model.binder(seed), model.dimensions

    def bind(a, b):
        return np.fft.irfft(np.fft.rfft(a[binder.left]) * np.fft.rfft(b[binder.right]), size)

    memory = {word: np.zeros(size) for word in words}
    for sentence in sentences:
        for at, word in enumerate(sentence):
            vectors = [environment[other] for other in sentence]
            vectors[at] = binder.placeholder.astype(float)
            for i, other in enumerate(sentence):
                if model.context and i != at and other not in stop_words:
                    memory[word] += vectors[i]
                if model.binding == "permutation" and 0 < abs(i - at) <= model.window:
                    moved = vectors[i]
                    for _ in range(abs(i - at)):
                        moved = moved[binder.left if i > at else np.argsort(binder.left)]
                    memory[word] += moved
            for n in range(2, model.ngram + 1) if model.binding == "convolution" else ():
                for start in range(max(0, at - n + 1), min(at, len(sentence) - n) + 1):
                    bound = vectors[start]
                    for vector in vectors[start + 1 : start + n]:
                        bound = bind(bound, vector)
                    memory[word] += bound
    return memory


def log_entropy(paragraphs, words):
    """The weighted word-by-paragraph matrix, and each word's weight."""
    tallies = [Counter(paragraph) for paragraph in paragraphs]
    counts = np.array([[tally[word] for tally in tallies] for word in words], float)
    p = counts / counts.sum(axis=1, keepdims=True)
    weights = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(axis=1) / np.log(len(paragraphs))
    return np.log(1 + counts) * weights[:, None], weights


def plain_climb(counts, values, first=None, tolerance=1e-4, steps=None):
    """Experiential optimization in vectorised NumPy: the sections chosen, and r after each."""
    target = (values - values.mean()) / np.linalg.norm(values - values.mean())
    total, is_left = np.zeros(counts.shape[1], counts.dtype), np.ones(len(counts), bool)
    chosen, fits = [], []
    while is_left.any() and len(chosen) != steps:
        pool = np.flatnonzero(is_left) if chosen or first is None else [first]
        logs = counts[pool]
        logs += total
        np.log1p(logs, out=logs)
        logs -= logs.mean(axis=1, keepdims=True)
        r = logs @ target.astype(logs.dtype) / np.sqrt(np.einsum("ij,ij->i", logs, logs))
        if chosen and r.max() - fits[-1] <= tolerance:
            break
        chosen.append(int(pool[r.argmax()]))
        fits.append(float(r.max()))
        total += counts[chosen[-1]]
        is_left[chosen[-1]] = False
    return chosen, fits
