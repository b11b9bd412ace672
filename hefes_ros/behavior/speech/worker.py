"""A synthesiser in a process of its own, where a crash harms no node. Run as a script: worker.py ENGINE VOICE.

It reads a line of JSON per piece of text, and answers with a line of JSON and then the 16-bit samples.
It imports nothing of hefes_ros, so that espeak-ng starts quickly.
"""

import ctypes
import json
import os
import signal
import sys
from typing import Any

Speech = tuple[int, bytes, list[tuple[str, int]]]  # rate, samples, and each IPA symbol with its first sample
_LEAD_IN_S = 0.05  # of silence, in which the lips can close for a first p or b


class _Event(ctypes.Structure):
    """espeak_EVENT of speak_lib.h."""

    _fields_ = (
        ("type", ctypes.c_int),
        ("unique_identifier", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("audio_position", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


class Espeak:
    _SYNCHRONOUS, _IPA_EVENTS_AND_NO_EXIT, _PHONEME_EVENT = 2, 0x8003, 7
    _RATE, _WORDS_PER_MINUTE = 1, 165
    _UTF8_WITH_END_PAUSE = 0x1001  # without the flags for SSML and [[phonemes]]
    # It reports a stop at its burst. The mouth has been shut for this long by then.
    _CLOSED_S = dict.fromkeys("ptk", 0.05) | dict.fromkeys("bd\N{LATIN SMALL LETTER SCRIPT G}", 0.03)

    def __init__(self, voice: str) -> None:
        try:
            self._library = library = ctypes.CDLL("libespeak-ng.so.1")
        except OSError:
            raise RuntimeError("espeak-ng is not installed; install it with: sudo apt install espeak-ng") from None
        self._rate = library.espeak_Initialize(self._SYNCHRONOUS, 1000, None, self._IPA_EVENTS_AND_NO_EXIT)
        if self._rate <= 0 or (library.espeak_SetVoiceByName(voice.encode()) and not self._set_language(voice)):
            raise RuntimeError(f"espeak-ng has no voice '{voice}'; `espeak-ng --voices` lists them")
        if hasattr(library, "espeak_ng_SetRandSeed"):  # from 1.52, which seeds its noise from the clock
            library.espeak_ng_SetRandSeed(ctypes.c_long(1))
        kind = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))
        self._callback = kind(self._collect)
        library.espeak_SetSynthCallback(self._callback)

    def _set_language(self, language: str) -> bool:
        """`--voices` lists some, such as en-gb, that are languages and not names."""
        wanted = (ctypes.c_char_p * 8)(None, language.encode())  # an espeak_VOICE with only `languages` set
        return "+" not in language and not self._library.espeak_SetVoiceByProperties(wanted)

    def speak(self, text: str, speed: float) -> Speech:
        self._samples = bytearray(2 * round(_LEAD_IN_S * self._rate))
        self._phonemes: list[tuple[str, int]] = []
        self._library.espeak_SetParameter(self._RATE, round(self._WORDS_PER_MINUTE * speed), 0)
        encoded = text.encode()
        size = ctypes.c_size_t(len(encoded) + 1)
        if self._library.espeak_Synth(encoded, size, 0, 1, 0, self._UTF8_WITH_END_PAUSE, None, None):
            raise RuntimeError("espeak-ng could not speak the text")
        return self._rate, bytes(self._samples), self._phonemes

    def _collect(self, samples: int | None, count: int, events: Any) -> int:
        if samples:
            self._samples += ctypes.string_at(samples, 2 * count)
        for event in events:
            if not event.type:
                break
            if event.type == self._PHONEME_EVENT:
                symbol = event.name.decode(errors="ignore")
                heard = round((_LEAD_IN_S + event.audio_position / 1000) * self._rate)
                earliest = (self._phonemes[-1][1] + heard) // 2 if self._phonemes else 0
                begun = heard - round(self._CLOSED_S.get(symbol[:1], 0.0) * self._rate)
                self._phonemes.append((symbol, max(begun, earliest)))
        return 0


class Piper:
    _PAUSE_S = 0.2
    _ALIGNMENT_LAG_S = 0.05  # its durations put each phoneme this much later than a spectrogram does

    def __init__(self, voice: str) -> None:
        import onnx
        import onnxruntime
        from piper import PiperConfig, PiperVoice
        from piper.patch_voice_with_alignment import add_alignment_output

        model_file, config_file = (voice, voice + ".json") if voice.endswith(".onnx") else _download(voice)
        with open(config_file, "rb") as file:  # noqa: PTH123
            config = PiperConfig.from_dict(json.load(file))
        model = onnx.load(model_file)
        if len(model.graph.output) == 1:
            add_alignment_output(model)
        _freeze_noise(model.graph)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the face needs the cores too
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
        self._voice = PiperVoice(session, config)

    def speak(self, text: str, speed: float) -> Speech:
        from piper import SynthesisConfig

        config = self._voice.config
        settings = SynthesisConfig(length_scale=config.length_scale / speed, volume=0.8)
        symbols = {ids[0]: symbol for symbol, ids in config.phoneme_id_map.items()}
        samples, phonemes = bytearray(), []
        for chunk in self._voice.synthesize(text.replace("[", "("), settings, include_alignments=True):  # no [[raw]]
            if chunk.phoneme_id_samples is None:
                raise RuntimeError("this model does not give its phonemes' times")
            samples += bytes(2 * round(_LEAD_IN_S * config.sample_rate))
            position, blank = len(samples) // 2 - round(self._ALIGNMENT_LAG_S * config.sample_rate), 0
            for number, length in zip(chunk.phoneme_ids, chunk.phoneme_id_samples.tolist(), strict=True):
                if (symbol := symbols[number]) == "_":  # a blank lies between two phonemes, and each gets half
                    blank = length
                elif symbol != " ":
                    phonemes.append(("" if symbol in "^$" else symbol, position - blank // 2))
                position += length
            samples += chunk.audio_int16_bytes + bytes(2 * round(self._PAUSE_S / speed * config.sample_rate))
        return config.sample_rate, bytes(samples), phonemes


def _download(name: str) -> tuple[str, str]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetched(suffix: str) -> str:
        locale, speaker, quality = name.split("-")
        place = "rhasspy/piper-voices", f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{name}{suffix}"
        try:
            return cached if isinstance(cached := try_to_load_from_cache(*place), str) else hf_hub_download(*place)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise RuntimeError(f"it could not be fetched from huggingface.co/{place[0]}: {cause}") from None

    config_file = fetched(".onnx.json")
    return fetched(".onnx"), config_file


def _freeze_noise(graph: Any) -> None:
    """Has the model read its noise from a fixed table, so that a text always sounds the same and lasts as long."""
    import numpy as np
    from onnx import helper, numpy_helper

    size = 262_139
    table = np.random.RandomState(0).standard_normal(size).astype(np.float32)
    constants = {"table": table, "size": np.array(size), "zero": np.array(0), "one": np.array(1)}
    graph.initializer.extend(numpy_helper.from_array(value, f"noise_{name}") for name, value in constants.items())
    for index, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "RandomNormalLike":
            like, out = node.input[0], node.output[0]
            steps = [
                ("Size", [like], f"{out}_count"),
                ("Range", ["noise_zero", f"{out}_count", "noise_one"], f"{out}_range"),
                ("Mod", [f"{out}_range", "noise_size"], f"{out}_places"),
                ("Gather", ["noise_table", f"{out}_places"], f"{out}_flat"),
                ("Shape", [like], f"{out}_shape"),
                ("Reshape", [f"{out}_flat", f"{out}_shape"], out),
            ]
            del graph.node[index]
            for kind, inputs, output in reversed(steps):
                graph.node.insert(index, helper.make_node(kind, inputs, [output]))


def main(engine: str, voice: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this process
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    try:
        speaker = Piper(voice) if engine == "piper" else Espeak(voice)
        for line in sys.stdin.buffer:
            rate, samples, phonemes = speaker.speak(**json.loads(line))
            header = {"rate": rate, "bytes": len(samples), "phonemes": phonemes}
            answers.write(json.dumps(header).encode() + b"\n" + samples)
            answers.flush()
    except Exception as error:
        answers.write(json.dumps({"error": str(error) or repr(error)}).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
