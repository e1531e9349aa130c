"""Training the stages side by side, each kept on disk so that a killed run can resume."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lexage.corpus.curriculum import Stage
from lexage.files.atomic import replacing
from lexage.files.saved import fingerprint
from lexage.progress import Advance, log, progress
from lexage.scheduler import spread
from lexage.spaces.space import StageModel, read_space, write_space


def train_stages(
    stages: Sequence[Stage], model: StageModel, seed: int, folder: Path, workers: int | None
) -> list[Path]:
    """Each stage's file, for `read_space`. Its name stands for all that went into it."""
    seeds = np.random.SeedSequence(seed).generate_state(len(stages)).tolist()
    paths = [
        folder / f"stage-{_key(stage, model, stage_seed)}.npz"
        for stage, stage_seed in zip(stages, seeds, strict=True)
    ]
    for leftover in {*folder.glob("stage-*"), *folder.glob(".*.stage-*")} - set(paths):
        leftover.unlink()
    # Longest first, so that the workers finish together.
    missing = [i for i in reversed(range(len(stages))) if not _is_whole(paths[i])]
    if finished := len(stages) - len(missing):
        log.info("resuming: %d of %d stages are already trained", finished, len(stages))
    jobs = [(stages[i], seeds[i], paths[i].resolve()) for i in missing]

    def train(job: tuple[Stage, int, Path], advance: Advance) -> None:
        stage, stage_seed, path = job
        work = int(stage.term_counts.sum())
        space = model.fit(stage, stage_seed, lambda share: advance(share * work))
        with replacing(path) as temporary:
            write_space(space, temporary)

    with progress("training stages", sum(int(job[0].term_counts.sum()) for job in jobs)) as advance:
        list(spread(train, jobs, workers, advance))
    return paths


def _key(stage: Stage, model: StageModel, seed: int) -> str:
    passages = hashlib.sha256(stage.passages.tobytes()).hexdigest()
    return fingerprint(stage.corpus.fingerprint, passages, model.settings, seed)


def _is_whole(path: Path) -> bool:
    try:
        read_space(path)  # checks the archive's checksums
    except OSError, EOFError, ValueError, KeyError, BadZipFile:
        return False
    return True
