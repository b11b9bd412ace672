"""Draws the pictures of skin.md beside this file: `python docs/images/skin.py`."""

from pathlib import Path

import numpy as np
from faces import EMOTIONS, channel_poses
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.avatar.still import render_stills
from hefes_ros.synthesis.library import Library


def pairs(head, poses, columns, width, crop, font_size):
    """Each pose twice, physical and then blendshape. `crop` is the part of a 480x600 picture to keep."""
    height, gutter = width * (crop[3] - crop[1]) // (crop[2] - crop[0]), 8
    across, down = 2 * width + gutter, height + 2 * font_size
    result = Image.new("RGB", (columns * across + gutter, -(-len(poses) // columns) * down), (32, 44, 56))
    draw = ImageDraw.Draw(result)
    for half, skin in enumerate(("physical", "blendshape")):
        pictures = render_stills(head, poses.values(), 480, 600, skin)
        for index, (caption, picture) in enumerate(zip(poses, pictures, strict=True)):
            x, y = gutter + index % columns * across, index // columns * down
            result.paste(picture.resize((width, height), Image.LANCZOS, crop), (x + half * width, y))
            draw.text(
                (x + half * width + 4, y + 2), skin, "white", font_size=font_size - 3, stroke_width=1, stroke_fill=0
            )
            if half:
                draw.text((x + width, y + height + font_size), caption, "white", anchor="mm", font_size=font_size)
    return result


def follow_through(head):
    times, corner, skin = np.arange(0, 0.8, 0.005), head.margins["upper_lip"][-1], PhysicalSkin(head)
    poses = [{"AU12": value} for value in np.interp(times, (0.05, 0.09, 0.45, 0.49), (0, 1, 1, 0))]
    figure = Figure((6.4, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(times, [skin.step(pose, 0.005)[corner, 1] * 1e3 for pose in poses], label="physical")
    axes.plot(times, [head.cage_offsets(pose)[corner, 1] * 1e3 for pose in poses], "--", label="blendshape")
    axes.set(xlabel="seconds", ylabel="mouth corner, mm")
    axes.legend(frameon=False)
    return figure


if __name__ == "__main__":
    folder, head = Path(__file__).parent, load_default_head()
    emotions = {name: Library(folder).get(name).action_units for name in EMOTIONS}
    channels = {" ".join(caption.split()): pose for caption, pose in channel_poses().items() if " = " not in caption}
    channels |= {"AU63 eyes up": {"AU63": 1.0}, "AU64 eyes down": {"AU64": 1.0}}
    pairs(head, emotions, 3, 250, (62, 40, 418, 540), 17).save(folder / "skin-emotions.jpg", quality=86, optimize=True)
    pairs(head, channels, 5, 176, (90, 150, 390, 520), 13).save(folder / "skin-channels.jpg", quality=82, optimize=True)
    follow_through(head).savefig(folder / "skin-follow-through.png", dpi=100)
