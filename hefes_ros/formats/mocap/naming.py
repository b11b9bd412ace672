"""Where each marker sits: by its name, or by the user's marker file."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hefes_ros.base.errors import FileError, quoted
from hefes_ros.base.yaml_file import read_yaml
from hefes_ros.facs.mpeg4 import FEATURE_POINTS
from hefes_ros.formats.frames import Reading

HEAD, IGNORED = "head", "ignore"  # a reference marker, anywhere on the skull; and one that is not used
LEAST_ON_FACE = 4
VERSION = 1

# The left or middle point that each name means. The first name of each is the one that we write.
NAMES = {
    "4.1": "brow inner",
    "4.3": "brow mid, brow",
    "4.5": "brow outer",
    "3.1": "lid upper, lid, eye upper",
    "3.3": "lid lower, eye lower",
    "3.7": "eye outer, eye corner outer",
    "3.11": "eye inner, eye corner inner",
    "5.3": "cheek bone, cheek upper",
    "5.1": "cheek, cheek lower, cheek mid",
    "9.1": "nostril, nose wing",
    "9.3": "nose tip, nose",
    "9.12": "nose bridge",
    "9.15": "nose base, subnasale",
    "8.1": "lip upper, lip upper mid",
    "8.2": "lip lower, lip lower mid",
    "8.3": "lip corner, lip",
    "8.5": "lip upper",
    "8.7": "lip lower",
    "2.10": "chin, chin mid",
    "2.1": "chin lower, jaw, jaw mid",
    "2.11": "chin",
    "2.13": "jaw, jaw angle",
    "6.1": "tongue tip, tongue",
}
_SYNONYMS = {
    "brow": "brow eyebrow",
    "inner": "inner in medial",
    "mid": "mid middle centre center",
    "outer": "outer out lateral",
    "lid": "lid eyelid",
    "upper": "upper up top",
    "lower": "lower low bottom",
    "lip": "lip lips mouth",
}
_ON_THE_SKULL = re.compile(r"[lr][fb]hd|(?:[lr][fb]?|left|right|top|front|back)?(?:head|ref|temple|ear(?!t)|skull).*")
_NUMBERED = re.compile(r"(?:fd?p)?[\s_.-]*(\d\d?)[._-](\d\d?)")


@dataclass(frozen=True)
class MarkerSettings:
    places: dict[str, str] = field(default_factory=dict)  # by the marker's name, in lower case
    neutral: str | None = None
    smoothing: float = 0.1
    longest_gap: float = 0.25


def read_settings(reading: Reading) -> MarkerSettings:
    """From --markers, or else from a file beside the take, so that it plays and renders with no options."""
    beside = (reading.path.with_suffix(".markers.yaml"), reading.path.with_name("markers.yaml"))
    if not (path := reading.markers or next(filter(Path.is_file, beside), None)):
        return MarkerSettings()
    reading.note(f"its markers are as {path} says")
    fields = read_yaml(path).versioned_fields(VERSION, optional=("markers", "neutral", "smoothing", "longest_gap"))
    places = {}
    for name, entry in fields["markers"].entries().items() if "markers" in fields else ():
        if not (place := IGNORED if entry.text().casefold() == IGNORED else place_of(entry.text())):
            advice = "write a feature point such as 8.3, a name such as left_lip_corner, head or ignore"
            raise entry.error(f"{quoted(entry.text())} is no place on a face; {advice}")
        places[name.casefold()] = place
    neutral = fields["neutral"].text() if "neutral" in fields else None
    if neutral and fields["neutral"].path().is_file():
        neutral = str(fields["neutral"].path())
    seconds = {key: fields[key].number(0, 5) for key in ("smoothing", "longest_gap") if key in fields}
    return MarkerSettings(places, neutral, **seconds)


def place_of(name: str) -> str | None:
    """A feature point or HEAD, for names such as `8.3`, `FP8_3`, `LMouthCorner` or `inner_brow_r`."""
    if len(name := name.casefold().strip()) > 100:
        return None
    if numbered := _NUMBERED.fullmatch(name):
        return point if (point := f"{numbered[1]}.{numbered[2]}") in FEATURE_POINTS else None
    letters = re.sub(r"[\W_]", "", name)
    return _known_names().get(letters) or (HEAD if _ON_THE_SKULL.fullmatch(letters) else None)


def placed(names: Sequence[str], settings: MarkerSettings, reading: Reading) -> dict[int, str]:
    """The place of each marker that is used, by its index."""
    subjects: dict[str, dict[int, str]] = {}
    unknown = []
    for index, name in enumerate(names):
        subject, _, own = name.rpartition(":")
        place = settings.places.get(name.casefold()) or settings.places.get(own.casefold()) or place_of(own)
        if place is None:
            unknown.append(own)
        elif place != IGNORED:
            subjects.setdefault(subject, {})[index] = place
    listed = ", ".join(map(quoted, unknown[:8])) + (f" and {len(unknown) - 8} more" if len(unknown) > 8 else "")
    faces = [name for name, own in subjects.items() if sum(place != HEAD for place in own.values()) >= LEAST_ON_FACE]
    if not faces:
        cause = f"fewer than {LEAST_ON_FACE} of its markers are known as points on a face"
        raise FileError(reading.path, cause + (f"; say with --markers where these sit: {listed}" if unknown else ""))
    if reading.face not in (*range(len(faces)), *[None] * (len(faces) == 1)):
        numbered = ", ".join(f"{number} ({quoted(name)})" for number, name in enumerate(faces[:12]))
        raise FileError(reading.path, f"holds these faces: {numbered}; choose one with --face")
    if unknown:
        reading.note(f"markers left out, until --markers says where they sit: {listed}")
    places = subjects[faces[reading.face or 0]]
    if len(faces) == 1 and len(subjects) == 2:  # a headband is often a subject of its own
        places = places | {index: HEAD for each in subjects.values() for index in each if each[index] == HEAD}
    first: dict[str, int] = {}
    for index, place in places.items():
        if place != HEAD and first.setdefault(place, index) != index:
            both = f"{quoted(names[first[place]])} and {quoted(names[index])}"
            raise FileError(reading.path, f"{both} are both taken as point {place}; tell them apart with --markers")
    return places


@cache
def _known_names() -> dict[str, str]:
    """Each name's words in every order and spelling, with the side among them."""
    known: dict[str, str] = {}
    for point, names in NAMES.items():
        twin = FEATURE_POINTS[point].mirror
        sides = {point: [""]} if twin == point else {point: ["l", "left"], twin: ["r", "right"]}
        for name, (place, side) in itertools.product(names.split(", "), sides.items()):
            for words in itertools.product(side, *(_SYNONYMS.get(word, word).split() for word in name.split())):
                known |= dict.fromkeys(map("".join, itertools.permutations(words)), place)
    return known
