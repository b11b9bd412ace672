"""Speaks, and moves the lips with its own speech or with somebody else's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from hefes_ros import action, msg
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting
from hefes_ros.behavior.speech.followers import AUDIO_SOURCE, CUE_SOURCE, AudioFollower, CueFollower
from hefes_ros.behavior.speech.player import DEFAULT_COMMAND, Player
from hefes_ros.behavior.speech.speaker import Speaker, Utterance
from hefes_ros.behavior.speech.style import Style, servo_lead_s
from hefes_ros.behavior.speech.voice import DEFAULT_VOICE, FASTEST, SLOWEST, Voice
from hefes_ros.ros.commands import take_commands
from hefes_ros.ros.conversions import from_stamp
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.library import calibration_if_named
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.sender import HoldingSender
from hefes_ros.ros.speech_action import SayServer
from hefes_ros.ros.speech_messages import cues_from_message, script_from_goal, sound_from_message
from hefes_ros.ros.time_gate import TimeGate
from hefes_ros.ros.waking import waker

_TICK_S = 0.025
_SWITCHED_OFF = "speech is switched off by its parameter `enabled`"


@dataclass(frozen=True)
class Parameters(Settings):
    enabled: bool = setting(True, "Whether to speak and to move the lips.", live=True)
    voice: str = setting(
        DEFAULT_VOICE, "An espeak-ng voice, a Piper voice such as `en_US-john-medium`, or its `.onnx` file.", live=True
    )
    speed: float = setting(1.0, "The pace of speech.", between=(SLOWEST, FASTEST), live=True)
    intensity: float = setting(
        1.0, "How wide the mouth moves. The lips close at any value.", between=(0.1, 1.5), live=True
    )
    calibration: str = setting("", "A calibration file, read for the speeds of its jaw and lip servos.")
    lead: float = setting(
        0.0, "Seconds by which the lips lead the sound, added to what the calibration's servos need.",
        between=(-1.0, 1.0), live=True,
    )  # fmt: skip
    player: str = setting(DEFAULT_COMMAND, "A command that plays mono 16-bit samples from its input. Empty: no sound.")
    audio_latency: float = setting(0.0, "Seconds from the player to the ear.", between=(0.0, 1.0), live=True)


class SpeechNode(Node):
    def __init__(self) -> None:
        super().__init__("speech")
        self._settings = settings = declare(self, Parameters, self._on_settings)
        calibration = calibration_if_named(settings.calibration)
        self._servo_lead_s = servo_lead_s(calibration) if calibration else 0.0
        self._player = Player(settings.player, lambda problem: self.get_logger().warning(problem))
        style = self._style(settings)
        self._speaker = Speaker(self._player, style, on_made=waker(self, self._step))
        self._cues, self._audio = CueFollower(style), AudioFollower(style)
        self._sender = HoldingSender(self)
        self._time = self._sender.clock
        self._events = EventPublisher(self)
        self._timer = self.create_timer(_TICK_S, self._on_tick)
        self._timer.cancel()
        self._server = SayServer(self, self._on_goal, self._on_cancel)
        self._gate = TimeGate(self)
        self._follow(msg.Visemes, CUE_SOURCE, self._on_visemes, "times")
        self._follow(msg.Audio, AUDIO_SOURCE, self._on_audio, "samples")
        self.create_service(Trigger, "speech/stop", self._on_stop)
        if settings.voice != DEFAULT_VOICE:
            self._warm_up(settings.voice)

    def close(self) -> None:
        self._cut_off("the speech node was stopped")
        self._speaker.close()
        self._server.close()

    def _follow(self, kind: Any, topic: str, take: Callable[[Any], None], bulk: str) -> None:
        """`bulk` is the message's longest field."""

        def on_message(message: Any) -> None:
            with self._events.refusing(topic):
                self._gate.pass_on(partial(take, message), from_stamp(message.start) != 0, len(getattr(message, bulk)))

        take_commands(self, kind, topic, on_message)

    def _warm_up(self, voice: str) -> None:
        try:
            self._speaker.warm_up(voice)
        except HefesError as error:  # the nodes that share this process must still start
            self.get_logger().error(f"voice: {error}")

    def _style(self, settings: Parameters) -> Style:
        return Style(settings.intensity, self._servo_lead_s + settings.lead, settings.audio_latency)

    def _on_settings(self, settings: Parameters) -> None:
        if settings.voice != self._settings.voice:
            Voice(settings.voice)  # refuses a faulty name
        self._settings = settings
        self._speaker.style = self._cues.style = self._audio.style = self._style(settings)
        if not settings.enabled:
            self._cut_off(_SWITCHED_OFF)

    def _on_goal(self, goal: action.Say.Goal) -> Utterance:
        if not self._settings.enabled:
            raise HefesError(_SWITCHED_OFF)
        script = script_from_goal(goal, self._settings.voice, self._settings.speed)
        if goal.interrupt:
            self._speaker.cut_off_all("interrupted by another utterance")
        utterance = self._speaker.say(script)
        self._step()
        return utterance

    def _on_cancel(self, utterance: Utterance) -> None:
        self._speaker.cut_off(utterance, "cancelled")
        self._step()

    def _on_visemes(self, message: msg.Visemes) -> None:
        with self._events.refusing(CUE_SOURCE):
            if (cues := cues_from_message(message)) is None:
                self._cues.cut_off()
            elif self._settings.enabled:
                now = self._time.now()
                self._cues.add(cues, self._time.seconds(message.start), now)
        if self._timer.is_canceled():  # otherwise the next tick takes a whole burst of them at once
            self._step()
            self._timer.reset()

    def _on_audio(self, message: msg.Audio) -> None:
        with self._events.refusing(AUDIO_SOURCE):
            if (sound := sound_from_message(message)) is None:
                self._audio.cut_off()
            elif self._settings.enabled:
                now = self._time.now()
                self._audio.add(sound, self._time.seconds(message.start), now)
        self._step()

    def _on_stop(self, _: Trigger.Request, answer: Trigger.Response) -> Trigger.Response:
        self._cut_off("stopped")
        answer.success = True
        return answer

    def _cut_off(self, reason: str) -> None:
        self._speaker.cut_off_all(reason)
        self._gate.take_waiting()
        self._cues.cut_off()
        self._audio.cut_off()
        self._step()

    def _on_tick(self) -> None:
        self._step()
        self._server.report(self._time, self._player.problem)
        if not self._is_busy():
            self._timer.cancel()

    def _step(self) -> None:
        now = self._time.now()
        self._sender.hold([*self._speaker.step(now), *self._cues.step(now)])
        self._sender.send(self._audio.step(now))
        if self._is_busy() and self._timer.is_canceled():
            self._timer.reset()

    def _is_busy(self) -> bool:
        return bool(self._speaker.utterances) or self._server.is_busy or self._cues.is_busy or self._audio.is_busy


create = SpeechNode
