"""Fitting the kernel's parameters to the ratings at hand."""

from dataclasses import replace

import numpy as np

from lexage.estimate.process.kernel import Floats, Inputs, Kernel

BATCH = 640
FEWEST_STEPS, MOST_STEPS, WORDS_PER_STEP = 30, 100, 250
RATE = 0.2
# The spread of a normal prior on each logarithm. A few ratings leave the defaults nearly alone.
PRIOR_SPREAD = 0.5
# Single precision needs some noise, even if the ratings have none.
LEAST_NOISE = 2e-3


def learn(inputs: Inputs, ratings: Floats, scarcity: Floats, rng: np.random.Generator) -> Kernel:
    """Adam on the likelihood of random batches of words."""
    kernel = Kernel.initial(inputs)
    start = logs = np.log(kernel.values)
    steps = int(np.clip(len(inputs) // WORDS_PER_STEP, FEWEST_STEPS, MOST_STEPS))
    mean = square = np.zeros_like(logs)
    for step in range(1, steps + 1):
        rows = np.sort(rng.permutation(len(inputs))[:BATCH])
        gradient = kernel.gradient(inputs[rows], ratings[rows], scarcity[rows])
        gradient += (logs - start) / PRIOR_SPREAD**2 * len(rows) / len(inputs)
        mean, square = 0.7 * mean + 0.3 * gradient, 0.95 * square + 0.05 * gradient**2
        direction = mean / (1 - 0.7**step) / np.sqrt(square / (1 - 0.95**step) + 1e-6)
        logs = logs - RATE * min(1, 1.5 * (1 - (step - 1) / steps)) * direction
        logs[-2] = max(logs[-2], np.log(LEAST_NOISE))
        kernel = replace(kernel, values=np.exp(logs))
    return kernel
