"""Pictures of a timeline as numbered frames, an animated image or a video."""

import shutil
import subprocess
import tempfile
import wave
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import replacing
from hefes_ros.behavior.speech.sound import Sound

if TYPE_CHECKING:
    from PIL.Image import Image

ANIMATED_IMAGES = (".webp", ".gif")
VIDEOS = (".mp4", ".webm", ".mkv")
MOST_ANIMATED_PIXELS = 500_000_000  # Pillow keeps every frame in memory


def check_film(path: Path, frames: int, size: tuple[int, int]) -> None:
    """Before any drawing is done."""
    suffix = path.suffix.lower()
    if suffix in VIDEOS and not shutil.which("ffmpeg"):
        raise FileError(
            path, "a video needs ffmpeg (sudo apt install ffmpeg); .webp, .gif and a folder of frames do not"
        )
    if suffix in ANIMATED_IMAGES and frames * size[0] * size[1] > MOST_ANIMATED_PIXELS:
        raise FileError(path, "would be too long for an animated image; write an .mp4, or lower --size or --rate")
    if suffix and suffix not in VIDEOS + ANIMATED_IMAGES and not path.is_dir():
        raise FileError(
            path, f"a timeline is drawn into a folder of frames, or as {', '.join(VIDEOS + ANIMATED_IMAGES)}"
        )
    if path.is_dir() and any(path.glob("[0-9]" * 6 + ".png")):
        raise FileError(path, "already holds frames, which new ones would mix with; choose another folder")


def write_film(path: Path, pictures: Iterator["Image"], rate: float, sounds: Sequence[tuple[float, Sound]]) -> None:
    """Only a video has the sounds."""
    if path.suffix.lower() in VIDEOS:
        _write_video(path, pictures, rate, sounds)
    elif path.suffix.lower() in ANIMATED_IMAGES:
        first, *others = pictures
        tick_ms = 10 if path.suffix.lower() == ".gif" else 1
        ends_ms = [round(1000 * index / rate / tick_ms) * tick_ms for index in range(len(others) + 2)]
        durations = [end - start for start, end in pairwise(ends_ms)]
        with replacing(path) as scratch:
            first.save(scratch, save_all=True, append_images=others, duration=durations, loop=0, quality=85)
    else:
        for index, picture in enumerate(pictures):
            with replacing(path / f"{index:06d}.png") as scratch:
                picture.save(scratch, compress_level=1)


def _write_video(path: Path, pictures: Iterator["Image"], rate: float, sounds: Sequence[tuple[float, Sound]]) -> None:
    first = next(pictures)
    with replacing(path) as scratch, tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as complaints:
        command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]
        command += ["-s", f"{first.width}x{first.height}", "-r", repr(rate), "-i", "-"]
        command += _sound_options(sounds, Path(folder))
        command += ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", f"file:{scratch}"]
        with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE, stderr=complaints) as ffmpeg:
            assert ffmpeg.stdin
            for picture in chain([first], pictures):
                ffmpeg.stdin.write(picture.tobytes())
        if ffmpeg.wait():
            complaints.seek(0)
            raise FileError(path, f"ffmpeg failed: {complaints.read(500).decode(errors='replace').strip()}")


def _sound_options(sounds: Sequence[tuple[float, Sound]], folder: Path) -> list[str]:
    options, delays = [], []
    for number, (start, sound) in enumerate(sounds, 1):
        with wave.open(str(folder / f"{number}.wav"), "wb") as file:
            file.setparams((1, 2, sound.rate, 0, "NONE", ""))
            file.writeframes(sound.samples.tobytes())
        options += ["-i", str(folder / f"{number}.wav")]
        delays.append(f"[{number}:a]adelay={round(start * 1000)}[s{number}];")
    inputs = "".join(f"[s{number}]" for number in range(1, len(sounds) + 1))
    mix = f"{''.join(delays)}{inputs}amix=inputs={len(sounds)}:normalize=0[sound]"
    return [*options, "-filter_complex", mix, "-map", "0:v", "-map", "[sound]"] if sounds else []
