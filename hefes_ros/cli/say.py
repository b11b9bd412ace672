"""`hefes say`: a text, or a sound and its cues, on a running face."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.live_options import add_live_options

if TYPE_CHECKING:
    from hefes_ros.action import Say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", help="what to say; - reads it from standard input")
    parser.add_argument(
        "--file",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="instead of a text: a WAV file, Rhubarb's cues or Polly's marks, or the WAV file and its cues",
    )
    parser.add_argument("--voice", default="", help="of espeak-ng (en-us, de+f3) or Piper (en_US-john-medium, X.onnx)")
    parser.add_argument("--speed", type=float, help="0.5..2 (default: the node's, 1)")
    parser.add_argument("--interrupt", action="store_true", help="cut off what is being said, rather than wait for it")
    parser.add_argument("--stop", action="store_true", help="say nothing, and cut off all speech")
    add_live_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if [bool(arguments.text), bool(arguments.file), arguments.stop].count(True) != 1:
        raise HefesError('give one of a text (hefes say "Hello"), --file and --stop')
    keep_local_by_default()
    from std_srvs.srv import Trigger

    from hefes_ros.action import Say
    from hefes_ros.ros.actions import run_goal
    from hefes_ros.ros.background import BackgroundNode

    if arguments.stop:
        with BackgroundNode("say", arguments.namespace) as ros:
            ros.call(ros.node.create_client(Trigger, "speech/stop"), Trigger.Request(), arguments.timeout)
        return 0
    goal = _from_files(arguments.file) if arguments.file else _from_text(arguments)
    goal.interrupt = arguments.interrupt
    with stop_on_signals() as stop, BackgroundNode("say", arguments.namespace) as ros:
        result = run_goal(ros.node, Say, "say", goal, arguments.timeout, stop)
    if stop.is_set():
        return 130
    if not result.success:
        raise HefesError(result.message)
    if result.message:
        print(f"hefes say: {result.message}", file=sys.stderr)
    return 0


def _from_text(arguments: argparse.Namespace) -> "Say.Goal":
    from hefes_ros.action import Say
    from hefes_ros.behavior.speech.voice import MAX_TEXT_LENGTH, check_speech, plain_text

    text = sys.stdin.read(MAX_TEXT_LENGTH + 1) if arguments.text == ["-"] else " ".join(arguments.text)
    check_speech(text, 1.0 if arguments.speed is None else arguments.speed)
    if text.casefold().endswith((".wav", ".tsv", ".json", ".jsonl", ".xml")):
        print("hefes say: speaking this as a text; to play a file, put --file before it", file=sys.stderr)
    voice = plain_text(arguments.voice)
    if voice.endswith(".onnx") and Path(voice).exists():  # the node has a working folder of its own
        voice = str(Path(voice).absolute())
    return Say.Goal(text=plain_text(text), voice=voice, speed=arguments.speed or 0.0)


def _from_files(paths: list[Path]) -> "Say.Goal":
    """Their content travels in the goal, so the face may be on another machine."""
    from hefes_ros.action import Say
    from hefes_ros.formats import lip_sync, wav
    from hefes_ros.ros.speech_messages import cues_to_message, sound_to_message

    goal = Say.Goal()
    for path in paths:
        is_audio = lip_sync.is_audio(path)
        if goal.audio.samples if is_audio else goal.cues.symbols:
            raise FileError(path, "is a second one of its kind; give one WAV file, one file of cues, or one of each")
        if is_audio:
            goal.audio = sound_to_message(wav.read_sound(path))
        else:
            goal.cues = cues_to_message(lip_sync.read_cues(path))
    return goal
