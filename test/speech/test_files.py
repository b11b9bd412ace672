import json
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

from hefes_ros.base.errors import FileError
from hefes_ros.behavior.speech.listening import lips_from_sound
from hefes_ros.formats import lip_sync, wav

TSV = "0.00\tX\n0.10\tA\n0.25\tD\n0.50\tX\n"
CUES = [{"start": 0, "end": 0.1, "value": "X"}, {"start": 0.1, "end": 0.25, "value": "A"}]
CUES += [{"start": "0.25", "end": "0.50", "value": "D"}]
XML = "".join(f'<mouthCue start="{c["start"]}" end="{c["end"]}">{c["value"]}</mouthCue>' for c in CUES)
MARKS = [{"time": 100, "type": "word", "start": 0, "end": 2, "value": "má"}]
MARKS += [{"time": t, "type": "viseme", "value": v} for t, v in ((0, "sil"), (100, "p"), (250, "a"), (500, "sil"))]
FORMS = [
    TSV,
    "\ufeffMy take\r\n\r\ntime;shape\r\n" + TSV.lower().replace("\t", ";").replace(".", ",").replace("\n", ";\r\n"),
    '"0.00","X"\n"0.10","A"\n\n,\n"0.25","D"\n"0.50","X"',
    json.dumps({"metadata": {"duration": "0.5"}, "mouthCues": CUES}, indent=1),
    f"<rhubarbResult><mouthCues>{XML}</mouthCues></rhubarbResult>",
    "\n".join(map(json.dumps, MARKS)),
    "\ufeff" + json.dumps(MARKS, indent=2, ensure_ascii=False),
]


def saved(tmp_path, content):
    (path := tmp_path / "take.dat").write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("content", FORMS)
def test_every_form_gives_the_same_cues(tmp_path, content):
    assert lip_sync.recognises(content.encode())
    cues = lip_sync.read_cues(saved(tmp_path, content))
    assert cues.spans() == [("sil", 0, 0.1), ("PP", 0.1, 0.25), ("aa", 0.25, 0.5), ("sil", 0.5, 0.5)]


def test_a_hole_between_cues_is_a_rest(tmp_path):
    content = json.dumps({"mouthCues": [{"start": 0, "end": 1, "value": "D"}, {"start": 3, "end": 4, "value": "F"}]})
    assert lip_sync.read_cues(saved(tmp_path, content)).spans()[:3] == [("aa", 0, 1), ("sil", 1, 3), ("ou", 3, 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("time,AU12L\n0,0.5\n", "is not WAV"),
        (TSV + "0.60\tQ\n", "line 5: 'Q' is not in the rhubarb"),
        (TSV + "0.20\tA\n", "line 5: the time goes back"),
        ("n/a\tA\n" + TSV, "line 1: expected seconds and a letter"),
        (TSV + "1,250\tA\n", "ambiguous"),
        (TSV + "99999999\tA\n", "outside"),
        ('{"mouthCues": [{"start": 0, "value": "A"}]}', "cue 1: 'end' is missing"),
        ('{"mouthCues": [{"start": 1, "end": 0, "value": "A"}]}', "cue 1: the time goes back"),
        ('{"mouthCues": []}', "no mouth cues"),
        pytest.param('{"mouthCues": ' + "[" * 100_000, "nested", id="nested"),
        (json.dumps(MARKS[0]), "no viseme marks"),
        (json.dumps(MARKS[1]) + '\n{"time": 5, "type": "visem", "value": "p"}', "mark 2: unknown type"),
        (json.dumps(MARKS[1]) + "\n{oops", "line 2: is not valid JSON"),
        (b"RIFF\x04\0\0\0WAVE", "WAV audio"),
    ],
)
def test_a_faulty_file_is_named_with_the_place_and_cause(tmp_path, content, cause):
    with pytest.raises(FileError, match=f"take.dat.*{cause}"):
        lip_sync.read_recording(saved(tmp_path, content))


@given(form=st.integers(0, len(FORMS)), place=st.floats(0, 1), patch=st.binary(max_size=3), cut=st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, form, place, patch, cut):
    path = tmp_path_factory.mktemp("damaged") / "take"
    wavfile.write(path, 8000, np.arange(8, dtype=np.int16))
    content = FORMS[form].encode() if form < len(FORMS) else path.read_bytes()
    at = int(place * len(content))
    path.write_bytes(content[:at] + patch + (b"" if cut else content[at + len(patch) :]))
    try:
        assert np.isfinite(lip_sync.read_recording(path).values).all()
    except FileError as error:
        assert str(path) in str(error)


def test_wav_of_every_depth(tmp_path, unseen):
    sound, path = unseen[0].sound, tmp_path / "take.wav"
    samples = sound.samples
    for data in (samples, samples.astype(np.int32) << 16, samples / 32767, np.column_stack([samples, samples])):
        wavfile.write(path, sound.rate, data)
        assert np.array_equal(wav.read_sound(path).samples, samples)
    for width, frames in (
        (1, ((samples >> 8) + 128).astype("u1")),
        (3, (samples.astype("<i4") << 8).view("u1").reshape(-1, 4)[:, :3]),
    ):
        with wave.open(str(path), "wb") as file:
            file.setparams((1, width, sound.rate, 0, "NONE", ""))
            file.writeframes(frames.tobytes())
        assert np.array_equal(wav.read_sound(path).samples >> 8, samples >> 8)
    wav.write_sound(path, sound)
    whole = path.read_bytes()
    path.write_bytes(whole[:4] + b"\xff\xff\xff\x7f" + whole[8:40] + b"\xfe\xff\xff\x7f" + whole[44:])  # as when piped
    assert np.array_equal(lip_sync.read_recording(path).values, lips_from_sound(sound).values)


def test_real_files(samples):
    folder = samples / "lipsync"
    first, *others = (lip_sync.read_recording(folder / f"rhubarb_manual_hi.{end}") for end in ("tsv", "json", "xml"))
    assert all(np.array_equal(first.values, other.values) for other in others)
    assert lip_sync.read_cues(folder / "polly_manual_marks.jsonl").spans()[0] == ("PP", 0.006, 0.073)
    lips = lip_sync.read_recording(folder / "rhubarb_cues_long.json")
    opening = lips.values[:, lips.names.index("AU25")]
    for cue in json.loads((folder / "rhubarb_cues_long.json").read_text())["mouthCues"]:
        middle = opening[round(50 * (cue["start"] + cue["end"]))]
        assert (
            middle == 0
            if cue["value"] == "A"
            else middle > 0 or cue["value"] == "X" or cue["end"] - cue["start"] < 0.05
        )


def test_no_other_real_file_is_taken_for_lip_sync(samples):
    for path in samples.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                assert lip_sync.recognises(file.read(8192)) == (path.parent.name == "lipsync"), path
