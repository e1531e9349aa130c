"""Saved models: versioned folders, written atomically, that never replace anyone else's files.

A folder holds `lexage.json` and the data files that it lists. Those are named after their
content, so new ones can be moved in beside the old, and swapping the manifest is the one step
that changes the model.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lexage.errors import LexageError
from lexage.files.atomic import locked, writing

PathLike = str | os.PathLike[str]

FORMAT = 1
MANIFEST = "lexage.json"
WORK_MARKER = "lexage-work"
WORK_LOCK = "lock"


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(*parts: Any) -> str:
    """A short name that changes whenever any part does. Parts are JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def is_ours(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / WORK_MARKER).is_file()


@dataclass(frozen=True)
class Saved:
    """An opened folder."""

    path: Path
    kind: str
    settings: dict[str, Any]
    provenance: dict[str, Any]
    digests: dict[str, str]

    def unchecked(self, name: str) -> Path:
        return self.path / _stored_name(name, self.digests.get(name, ""))

    def file(self, name: str) -> Path:
        """The path of a data file, once its content has been checked."""
        path = self.unchecked(name)
        if not path.is_file() or file_digest(path) != self.digests.get(name):
            raise LexageError(
                f"{self.path}: {path.name} is missing or damaged; copy or make it again"
            )
        return path


def open_saved(folder: PathLike, kind: str | None = None) -> Saved:
    path = Path(folder).expanduser()
    if not (path / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if path.exists() else "no such folder"
        raise LexageError(f"{path}: not a saved {kind or 'model'}: {cause}")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise LexageError(
                f"{path}: saved in format {manifest['format']}, but this lexage reads up to "
                f"{FORMAT}; upgrade lexage"
            )
        parts = (dict(manifest[key]) for key in ("settings", "provenance", "files"))
        saved = Saved(path, manifest["kind"], *parts)
    except LexageError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise LexageError(
            f"{path}: {MANIFEST} is damaged; copy it again, or delete the folder and make it again"
        ) from error
    if kind not in (None, saved.kind):
        raise LexageError(f"{path}: is a saved {saved.kind}, but this needs a saved {kind}")
    return saved


def is_part_of_model(file: Path) -> bool:
    if not (file.is_file() and (file.parent / MANIFEST).is_file()):
        return False
    return file.name == MANIFEST or file in _data_files(file.parent)


def check_destination(folder: PathLike, kind: str) -> None:
    """Refuse any place but a new or empty folder, or one that holds a model of this kind."""
    path = Path(folder).expanduser()
    if (path / MANIFEST).is_file():
        if (found := open_saved(path).kind) != kind:
            raise LexageError(f"{path}: already holds a saved {found}; choose another --out")
    elif path.exists() and (not path.is_dir() or set(path.iterdir()) - _in_transit(path)):
        raise LexageError(f"{path}: exists, and lexage did not write it; choose another --out")


def _scratch(destination: Path) -> Path:
    return Path(f"{destination.resolve()}.partial")


def _in_transit(destination: Path) -> set[Path]:
    """The data files that a swap moves in or out. The marker lists them, in case it is killed."""
    marker = _scratch(destination) / WORK_MARKER
    names = marker.read_text("utf-8").splitlines() if marker.is_file() else []
    return {file for file in destination.glob("*") if file.name in names}


def _data_files(folder: Path) -> set[Path]:
    if not (folder / MANIFEST).is_file():
        return set()
    saved = open_saved(folder)
    return set(map(saved.unchecked, saved.digests))


def _clear_swap(destination: Path) -> None:
    """Remove whichever side of a swap the manifest does not list."""
    _remove(_in_transit(destination) - _data_files(destination))
    (_scratch(destination) / WORK_MARKER).write_bytes(b"")


@dataclass(frozen=True)
class Workspace:
    """`scratch` outlives a failed run, for the next to resume from. `draft` gets published."""

    destination: Path
    kind: str
    scratch: Path
    draft: Path

    def publish(self, settings: Mapping[str, Any], provenance: Mapping[str, Any]) -> None:
        from importlib.metadata import version

        digests = {file.name: file_digest(file) for file in sorted(self.draft.iterdir())}
        stored = {_stored_name(name, digest): name for name, digest in digests.items()}
        for new_name, name in stored.items():
            (self.draft / name).rename(self.draft / new_name)
        made = {"lexage": version("lexage"), "created": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        manifest = {
            "kind": self.kind,
            "format": FORMAT,
            "settings": settings,
            "provenance": made | dict(provenance),
            "files": digests,
        }
        (self.draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
        for file in self.draft.iterdir():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())

        check_destination(self.destination, self.kind)
        if not self.destination.exists():
            self.draft.rename(self.destination)
            return
        names = [*stored, *(file.name for file in _data_files(self.destination))]
        (self.scratch / WORK_MARKER).write_text("\n".join(names), "utf-8")
        for name in [*stored, MANIFEST]:
            (self.draft / name).replace(self.destination / name)


@contextmanager
def workspace(folder: PathLike, kind: str) -> Iterator[Workspace]:
    """Claim `FOLDER.partial` as the place where `folder` is made. Success removes it."""
    check_destination(folder, kind)
    destination = Path(folder).expanduser().resolve()
    scratch = _scratch(destination)
    draft = scratch / "draft"
    with writing(Path(folder), scratch, scratch / WORK_MARKER), _claimed(scratch, folder):
        _clear_swap(destination)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield Workspace(destination, kind, scratch, draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            _clear_swap(destination)
        _remove(_work_in(scratch))


@contextmanager
def _claimed(scratch: Path, folder: PathLike) -> Iterator[None]:
    """For this run alone. It is removed afterwards, unless it holds work to resume from."""
    from filelock import Timeout

    marker = scratch / WORK_MARKER
    if scratch.exists() and not marker.exists() and any(scratch.iterdir()):
        raise LexageError(f"{scratch}: exists, and lexage did not write it; choose another --out")
    scratch.mkdir(parents=True, exist_ok=True)
    marker.touch()
    lock = ExitStack()
    try:
        lock.enter_context(locked(scratch / WORK_LOCK, wait=False))
    except Timeout:
        raise LexageError(f"{folder}: another lexage run is writing it; let that finish") from None
    try:
        with lock:
            yield
    finally:
        # The marker goes last, so that a run killed here leaves a folder that is still ours.
        with suppress(OSError):  # another run may have moved in
            if list(scratch.iterdir()) == [marker] and not marker.stat().st_size:
                marker.unlink()
                scratch.rmdir()


def _work_in(scratch: Path) -> set[Path]:
    return set(scratch.iterdir()) - {scratch / WORK_MARKER, scratch / WORK_LOCK}


def _remove(entries: set[Path]) -> None:
    for entry in entries:
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink()


@contextmanager
def folder_or_temporary(folder: PathLike | None) -> Iterator[Path]:
    if folder is not None:
        yield Path(folder).expanduser()
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        yield Path(temporary, "lexage")


def _stored_name(name: str, digest: str) -> str:
    # Only the last part of each, so that a manifest cannot point outside its folder.
    return Path(f"{Path(name).stem}-{str(digest)[:8]}{Path(name).suffix}").name
