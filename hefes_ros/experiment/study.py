"""A study's folder. Its records are the truth: each is a file that is written once. trials.csv follows from them."""

import fcntl
import json
import os
import secrets
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import FileError, quoted
from hefes_ros.base.files import MEGABYTE, data_folder, read_bytes
from hefes_ros.experiment import private_files, table
from hefes_ros.experiment.protocol import OPERATOR, PARTICIPANT, ROBOT
from hefes_ros.experiment.protocol_file import Protocol
from hefes_ros.experiment.table import SKIPPED, SPOILED, VALID, VOIDED

VERSION = 1
TABLE = "trials.csv"
INTERRUPTED = "the experiment's process ended during the trial"
_MANIFEST = "study.json"
_NEW_STUDY = "To start another study, give --results a new folder"

Attempt = dict[str, Any]
_NEEDED_TO_RESUME = {"participant": str, "group": str, "place": int, "run": int, "trial": int, "attempt": int}


def default_folder(protocol: Protocol, is_emulated: bool) -> Path:
    """A rehearsal must not use up the real study's participants."""
    rehearsal = "-emulated" * (is_emulated and protocol.design.uses(ROBOT)) + "-simulated" * protocol.design.simulated
    return data_folder() / "experiments" / (protocol.path.stem + rehearsal)


class Study:
    """Opening takes the folder's lock and checks the protocol against it. Only `begin_run` starts to write results."""

    def __init__(self, folder: Path, protocol: Protocol, robot: str, apparatus: Mapping[str, str]) -> None:
        """`robot` is `real` or `emulated`. The `apparatus`, like the protocol, may not change once there are trials."""
        self.folder, self._protocol, self.robot, self._apparatus = folder, protocol, robot, dict(apparatus)
        self.attempts: dict[int, Attempt] = {}
        self._rows: dict[int, str] = {}
        self._tries: Counter[tuple[str, int]] = Counter()
        self._done: dict[str, dict[int, int]] = {}  # by participant: the serial that settled each trial
        self._table = b""
        self._run = self._last_serial = 0
        self._lock = _lock(folder)
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        os.close(self._lock)

    def begin_run(self, facts: Mapping[str, Any], files: Mapping[str, str | bytes]) -> None:
        """`files` are kept beside the results: what this run used."""
        if not self.attempts:  # until its first trial, a study may still change
            manifest = {
                "version": VERSION,
                "apparatus": self._apparatus,
                "design": self._protocol.design.fingerprints(),
            }
            private_files.create(self.folder / _MANIFEST, _json(manifest), replaces=True)
        with private_files.writing(self.folder):
            self.folder.chmod(0o700)
        for name in ("records", "frames", "runs"):
            private_files.make_folder(self.folder / name)
        folder = private_files.make_folder(private_files.first_free(self.folder / "runs", "{:03d}"))
        self._run = int(folder.name)
        facts = {"version": VERSION, "seed": self._protocol.design.seed, "robot": self.robot, **facts}
        for name, content in {"run.json": _json(facts), "protocol.yaml": self._protocol.content, **files}.items():
            private_files.create(folder / name, content)
        for serial, attempt in list(self.attempts.items()):
            if "status" not in attempt:
                frames = f"frames/{serial:06d}.csv"
                kept = {"frames": frames} if (self.folder / frames).exists() else {}
                self._record(serial, "ended", {"status": SPOILED, "reason": INTERRUPTED, **kept})
        self.write_table()

    def tokens(self) -> dict[str, str]:
        """They outlast a restart, so that open pages find their way back."""
        path = self.folder / ".tokens.json"
        if not path.exists():
            private_files.create(
                path, _json({role: secrets.token_urlsafe(16) for role in (OPERATOR, PARTICIPANT, "tab")})
            )
        return _read_json(path)

    def done(self, code: str) -> Mapping[int, int]:
        """The numbers of the trials that need no further attempt, each with the attempt that settled it."""
        return self._done.get(code, {})

    def begin(self, attempt: Attempt) -> int:
        """Before the stimulus shows, so that a crash cannot hide that the participant has seen it."""
        serial = self._last_serial + 1
        number = self._tries[attempt["participant"], attempt["trial"]] + 1
        facts = {"attempt": number, "run": self._run, "robot": self.robot, "simulated": self._protocol.design.simulated}
        self._record(serial, "begun", attempt | facts)
        return serial

    def end(self, serial: int, outcome: Attempt, frames: Mapping[str, str]) -> None:
        """`frames` are tables, by the suffix of their file. After a failure it can be called again."""
        for suffix, content in frames.items():
            if not (path := self.folder / f"frames/{serial:06d}{suffix}.csv").exists():
                private_files.create(path, content)
        if "status" not in self.attempts[serial]:
            self._record(serial, "ended", outcome | ({"frames": f"frames/{serial:06d}.csv"} if "" in frames else {}))
        self.write_table()

    def void(self, serial: int, reason: str) -> None:
        """The attempt stays as it was recorded, but no longer counts."""
        self._record(serial, "voided", {"status": VOIDED, "reason": reason})
        self.write_table()

    def write_table(self) -> None:
        path = self.folder / TABLE
        wanted = (table.to_csv([table.COLUMNS]) + "".join(self._rows.values())).encode()
        with private_files.writing(path):
            found = path.read_bytes() if path.exists() else None
            if found is not None and wanted.startswith(found):
                private_files.append(path, wanted[len(found) :])
            else:
                if found not in (None, self._table):  # somebody has saved over it, and that is their work
                    path.rename(private_files.first_free(self.folder, "trials-edited-{}.csv"))
                private_files.create(path, wanted, replaces=True)
        self._table = wanted

    def _record(self, serial: int, kind: str, content: Attempt) -> None:
        private_files.create(self.folder / "records" / f"{serial:06d}-{kind}.json", _json(content))
        self._take(serial, content)

    def _take(self, serial: int, content: Attempt) -> None:
        attempt = self.attempts[serial] = self.attempts.get(serial, {}) | content
        code, trial = attempt["participant"], attempt["trial"]
        self._last_serial = max(self._last_serial, serial)
        self._tries[code, trial] = max(self._tries[code, trial], attempt["attempt"])
        if attempt.get("status") in (VALID, SKIPPED):
            self._done.setdefault(code, {})[trial] = serial
        elif self.done(code).get(trial) == serial:
            del self._done[code][trial]
        if "status" in attempt:
            self._rows[serial] = table.rows_of(attempt)

    def _load(self) -> None:
        if not (self.folder / _MANIFEST).exists():
            if any(not path.name.startswith(".") for path in self.folder.iterdir()):
                raise FileError(self.folder, f"holds other files, and no {_MANIFEST}. {_NEW_STUDY}")
            return
        manifest = _read_json(self.folder / _MANIFEST)
        if manifest.get("version") != VERSION:
            raise FileError(self.folder / _MANIFEST, f"is not of format version {VERSION}; it needs a newer hefes_ros")
        if not all(isinstance(manifest.get(part, {}), dict) for part in ("design", "apparatus")):
            raise FileError(self.folder / _MANIFEST, "is damaged; restore it from a copy")
        # By name, which puts begun before ended before voided.
        for path in sorted((self.folder / "records").glob("[0-9]*-*.json")):
            try:
                self._take(serial := int(path.name.partition("-")[0]), _read_json(path))
            except (KeyError, TypeError, ValueError):
                raise FileError(path, "is damaged, or the record that began it is missing") from None
            for key, kind in _NEEDED_TO_RESUME.items():
                if not isinstance(self.attempts[serial].get(key), kind):
                    raise FileError(path, f"is damaged: its '{key}' is missing or wrong; restore it from a copy")
        if self.attempts:
            self._check(manifest)

    def _check(self, manifest: Mapping[str, Any]) -> None:
        protocol, stored = self._protocol, manifest.get("design", {})
        parts = protocol.design.fingerprints()
        if changed := [part for part in stored if parts.get(part) != stored[part]]:
            used = self.folder / "runs" / f"{next(iter(self.attempts.values()))['run']:03d}"
            raise FileError(
                protocol.path,
                f"differs from the protocol of the study in {self.folder}, so that study cannot resume. "
                f"Changed: {'; '.join(changed[:4])}. A stimulus also changes with its library or timeline. "
                f"{used} has what the study began with. {_NEW_STUDY}",
            )
        for part, was in manifest.get("apparatus", {}).items():
            if (present := self._apparatus.get(part)) != was:
                cause = f"has trials for which {part} was {was}, and now it is {present}. {_NEW_STUDY}"
                raise FileError(self.folder, cause)
        for attempt in self.attempts.values():
            now = protocol.participants.get(attempt["participant"])
            if now is None or (now.group, now.place) != (attempt["group"], attempt["place"]):
                raise FileError(
                    protocol.path,
                    f"{quoted(attempt['participant'])} has trials as number {attempt['place'] + 1} of the group "
                    f"{quoted(attempt['group'])}, and must stay there. Add participants at the end of their group",
                )


def _lock(folder: Path) -> int:
    """The kernel lets go of it when the process ends, however that happens."""
    with private_files.writing(folder):
        descriptor = os.open(private_files.make_folder(folder), os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise FileError(folder, "is in use by another running experiment; stop that one first") from None
    return descriptor


def _json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_bytes(path, 4 * MEGABYTE))
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"is damaged ({error}); restore it from a copy") from None
    if not isinstance(content, dict):
        raise FileError(path, "is damaged; restore it from a copy")
    return content
