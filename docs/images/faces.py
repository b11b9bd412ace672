"""Draws faces.png and action-units.jpg beside this file: `python docs/images/faces.py`."""

from pathlib import Path

from PIL import Image, ImageDraw

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.still import render_stills
from hefes_ros.facs.channels import STANDARD
from hefes_ros.synthesis.library import Library

EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust")


def sheet(poses, columns, tile, crop, font_size):
    """`poses` by caption; `crop` is the part of a 480x600 picture to keep."""
    return captioned(
        poses, render_stills(load_default_head(), poses.values(), 480, 600), columns, tile, crop, font_size
    )


def captioned(captions, pictures, columns, tile, crop, font_size):
    width, height = tile, tile * (crop[3] - crop[1]) // (crop[2] - crop[0])
    step = height + round(font_size * (0.7 + 1.2 * max(len(caption.splitlines()) for caption in captions)))
    result = Image.new("RGB", (columns * width, -(-len(captions) // columns) * step), (32, 44, 56))
    for index, (caption, picture) in enumerate(zip(captions, pictures, strict=True)):
        x, y = index % columns * width, index // columns * step
        result.paste(picture.resize((width, height), Image.LANCZOS, crop), (x, y))
        middle = (x + width / 2, y + (height + step) / 2)
        ImageDraw.Draw(result).text(middle, caption, "white", anchor="mm", align="center", font_size=font_size)
    return result


def channel_poses():
    """Each channel at its full reach; of a pair, the left."""
    poses = {"neutral": {}}
    for channel in STANDARD.channels:
        if not channel.name.endswith("R"):
            description = channel.description.split(",")[0].replace(" relative to the head", "")
            value = 1.0 if channel.facial else 0.4
            poses[f"{channel.name}{'' if channel.facial else ' = 0.4'}\n{description}"] = {channel.name: value}
    return poses | {"AU8 + AU26\nlips shut, jaw open": {"AU8": 1.0, "AU26": 0.5}}


if __name__ == "__main__":
    folder, library = Path(__file__).parent, Library(Path(__file__).parent)
    strip = sheet({name: library.get(name).action_units for name in EMOTIONS}, 6, 234, (62, 10, 418, 540), 17)
    strip.point(lambda level: level & ~3 | 2).save(folder / "faces.png", optimize=True)  # 6 bits halve the file
    sheet(channel_poses(), 8, 190, (80, 130, 400, 510), 13).save(folder / "action-units.jpg", quality=85, optimize=True)
