"""Targets: what people write by hand, what other programs save of a robot, and what boards answer."""

import json
from functools import partial

import numpy as np
from fuzz.recordings import SMILE, expressions
from fuzz.seeds import assert_finite, assert_in_range, cut_samples, saved
from support import experiment, robot

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.handover import Handover
from hefes_ros.base.files import builtin_file, config_file, state_folder
from hefes_ros.base.yaml_file import read_yaml, to_yaml
from hefes_ros.behavior.manner import BehavioralSpace
from hefes_ros.experiment.protocol_file import read_protocol
from hefes_ros.experiment.report import tables
from hefes_ros.experiment.report.reading import read_answers
from hefes_ros.experiment.setup import Setup
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression, resolve
from hefes_ros.facs.shape_names import choose_shapes
from hefes_ros.formats.face_robot import import_face
from hefes_ros.formats.maestro_settings import read_maestro_settings
from hefes_ros.formats.recordings import write_recording
from hefes_ros.formats.servo_sheet import read_servo_sheet
from hefes_ros.formats.servo_sheet_examples import read_examples
from hefes_ros.morphing.profile import Temperament, read_profile
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.pipeline.parameter_file import read_parameters
from hefes_ros.robot.boards import dynamixel, feetech
from hefes_ros.robot.boards.choice import protocol_for
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.drivers import DRIVERS
from hefes_ros.robot.head import Head
from hefes_ros.robot.memory import EstopLatch, LastPositions
from hefes_ros.robot.port import NoPort
from hefes_ros.studio.documents import document_of
from hefes_ros.synthesis import xml_format, yaml_format
from hefes_ros.synthesis.library import read_expression
from hefes_ros.timeline import sampling
from hefes_ros.timeline.reading import read_timeline
from hefes_ros.timeline.timeline import Stage

SHY = Expression("shy", {"AU12": 0.4, "AU6L": 0.2, "AU51": 0.1}, AffectPoint(0.3, -0.2, 0.1), {"ear": 0.5}, "A smile.")
TIMELINE = """version: 1
duration: 9.5
tracks:
  feeling:
    - {at: 0, affect: [0.2, -0.5], attack: 0.5}
    - {at: 1.2, expression: surprise, envelope: [{attack: 0.15}, {hold: 0.4}, {decay: 0.5, to: 0.4}, {release: 0.4}]}
    - {at: 2.3, expression: 6+12C, intensity: 0.8, attack: 0.6, hold: 0.5, release: 1}
  others:
    - {at: 2.8, mode: add, curves: {AU1: {0: 0, 0.15: 0.4, 0.6: 0}, AU2: {0: 0.1, 0.5: 0.5}}}
    - {at: 1.1, look_at: [1, 0.45, 0.05], hold: 1}
    - {at: 3.1, gesture: nod, speed: 1.5}
    - {at: 4, recording: smile.csv, fps: 25, face: 0}
    - {at: 5, speech: cues.tsv, intensity: 0.9}
"""


def shipped(folder, name):
    """Without its comments, on which changes would be wasted."""
    lines = config_file(name).read_text().splitlines()
    return saved(folder / name, "".join(line.split("  # ")[0] + "\n" for line in lines if line.strip()[:1] != "#"))


def notation(folder):
    def read(path):
        assert_finite(resolve(path.read_text(errors="surrogateescape"), expressions(), STANDARD)[0])

    texts = "6+12C+L14B", "AU12=0.4+au4r=1.0+head_yaw=-0.2+AU51=0.5", "0+T28+AU26=0.5", "Happy"
    return [(saved(folder / f"{n}.txt", text), read) for n, text in enumerate(texts)]


def channel_names(folder):
    def read(path):
        names = path.read_text(errors="replace").split(",")
        choose_shapes(names)
        assert_finite(STANDARD.layout(names, ignore_unknown=True).matrix, STANDARD.layout(names[:2]).matrix)

    yield saved(folder / "a.txt", "AU12L,head yaw,au_04,mouthSmile_L,AU_45_Blink,blendShape1.AK_25_JawOpen"), read


def _read_expression(path):
    assert_in_range(STANDARD.names, read_expression(path).claim(STANDARD)[0], STANDARD)


def expression_yaml(folder):
    yield saved(folder / "a.yaml", yaml_format.dumps(SHY)), _read_expression
    yield saved(folder / "b.yaml", "name: wry\naction_units: L12B+14\n"), _read_expression
    yield saved(folder / "all.yaml", builtin_file("expressions.yaml").read_bytes()), yaml_format.read_collection


def expression_xml(folder):
    yield saved(folder / "a.xml", xml_format.dumps(SHY)), _read_expression


def _check_calibration(calibration):
    channels = calibration.channels
    for pose in (channels.lowest, channels.highest, np.zeros(len(channels))):
        for name, position in calibration.positions(pose).items():
            servo = calibration.servo(name)
            assert servo.lowest <= position <= servo.highest, "a servo is past its limit"


def calibration(folder):
    own = {"channels": {"ear": {"range": [-1.0, 1.0]}}, "opposing": [{"servos": ["smile", "frown"], "limit": 1.2}]}
    jaw = {"curves": {"AU26": {0.5: 100, 1: 300}, "ear": 20}, "acceleration": 900.5, "dead_band": 2, "extreme_time": 3}
    boards = {"maestro": {"device": 12, "crc": True}, "pca9685": {"address": "0x40"}, "dynamixel": {"baud": 57600}}
    for driver, board in boards.items():
        text = to_yaml({"version": 1, **robot.small_head(driver, board | {"port": "none"}, jaw, **own)}, True)
        yield saved(folder / f"{driver}.yaml", text), lambda path: _check_calibration(read_calibration(path))


def _check_draft(draft, path):
    _check_calibration(draft.write(path.with_name("written.yaml")))


def servo_sheet(folder):
    pulses = "name,pin,min,max,rest,drives\njaw,0,1300,1750,1320.5,AU26\nlip,1,1250,1800,1450,AU12L -AU15L\n"
    degrees = "Servo;Board;Pin;Min (deg);Max (deg);Rest (deg)\njaw;a;2;10;60,5;20\nneck;b;3;30;150;90\n"
    for number, text in enumerate((pulses, degrees)):
        path = saved(folder / f"{number}.csv", text)
        yield path, lambda path: _check_draft(read_servo_sheet(path, DRIVERS["maestro"]), path)
    examples = saved(folder / "examples.csv", "jaw,smile,AU26,AU12\n620,980,0,0\n900,,0.8,\n700,700.5,0.2,0.9\n")
    yield examples, partial(read_examples, calibration=robot.calibration_of(robot.small_head()))


def maestro_settings(folder):
    text = """<UscSettings><SerialMode>UART_FIXED_BAUD_RATE</SerialMode><FixedBaudRate>9600</FixedBaudRate>
<SerialDeviceNumber>12</SerialDeviceNumber><SerialTimeout>50</SerialTimeout><Channels>
<Channel name="jaw" mode="Servo" min="4000" max="8000" homemode="Goto" home="5000" speed="40" acceleration="8"/>
<Channel name="" mode="Servo" min="3968" max="8000" neutral="6000"/></Channels></UscSettings>"""
    for path in (saved(folder / "a.xml", text), *cut_samples(folder, "calibration/maestro/*_settings.txt", 999)):
        yield path, lambda path: _check_draft(read_maestro_settings(path), path)


def face_import(folder):
    def motion(position, more=""):
        motors = "".join(
            f"<ServoMotor><Channel>{n}</Channel><Name>{name}</Name><SerialSC>7</SerialSC><PortSC>{n}</PortSC>\n"
            f"<MinValue>1000</MinValue><MaxValue>1700</MaxValue><PulseWidth>{position}</PulseWidth></ServoMotor>\n"
            for n, name in enumerate(("Jaw", "SmileLeft", "FrownLeft", "EyeLidsUpper", "EyeTurnLeft", "Ear"))
        )
        return f"<FACEMotion>{more}<ServoMotorsList>{motors}</ServoMotorsList></FACEMotion>"

    def read(path):
        imported = import_face(folder)
        assert_finite(*(animation.values for animation in imported.animations.values()))
        _check_draft(imported.calibration, folder / "Config.xml")

    moves = motion(0.9, "<Duration>200</Duration>") + motion(0.1, "<DelayTime>100</DelayTime>")
    animation = f"<FACEAnimation><RepeatTimes>2</RepeatTimes><FACEMotionsList>{moves}</FACEMotionsList></FACEAnimation>"
    place = "<ECSCoord><Pleasure>0.5</Pleasure><Arousal>0.2</Arousal></ECSCoord>"
    yield saved(folder / "Config.xml", motion(0.4)), read
    yield saved(folder / "Expressions/AU_Joy.xml", motion(0.8, place)), read
    yield saved(folder / "Animations/Yes.xml", animation), read


def profile(folder):
    space = EmotionalSpace(expressions().values(), STANDARD)

    def read(path):
        assert_finite(
            *Temperament(read_profile(str(path), expressions()), space).course({}, (0.5, 0.4, None)).keyframes()
        )

    yield shipped(folder, "profiles/cheerful.yaml"), read


def behaviour_anchors(folder):
    yield shipped(folder, "behavior.yaml"), lambda path: assert_finite(BehavioralSpace(path).manner(0.4, -0.3))


def parameter_file(folder):
    nodes = ["animation", "morphing", "behavior", "servo_display"]
    yield shipped(folder, "params.yaml"), partial(read_parameters, namespace="/face", nodes=nodes)


def timeline(folder):
    def read(path):
        loaded = read_timeline(path, Stage(expressions()))
        poses = np.array(list(sampling.poses(loaded.requests, STANDARD, np.linspace(0, loaded.duration, 12).tolist())))
        assert_finite(poses)
        assert_in_range(STANDARD.names, poses, STANDARD)

    write_recording(SMILE, folder / "smile.csv")
    saved(folder / "cues.tsv", "0.0\tA\n0.2\tD\n0.4\tX\n")
    yield saved(folder / "a.yaml", TIMELINE), read
    yield saved(folder / "for_the_editor.yaml", TIMELINE), lambda path: json.dumps(document_of(read_yaml(path)))


def protocol(folder):
    stage = Stage.of(expressions(), read_calibration(robot.EXAMPLE))
    return [
        (shipped(folder, f"experiments/{name}.yaml"), partial(read_protocol, stage=stage))
        for name in ("paper", "presenters")
    ]


def protocol_stimuli(folder):
    saved(folder / "nod.yaml", "tracks: {a: [{at: 0, gesture: nod}]}")
    own = "stimuli:\n  nod: {timeline: nod.yaml}\n  glad: {affect: [0.5, 0.2]}\n  wry: {expression: L12B}\n"
    path = experiment.protocol_file(
        folder, "presenters: avatar, stimuli: [nod, glad, wry], ask: strength", experiment.HEAD + own
    )
    yield path, partial(read_protocol, stage=Stage(expressions()))


def study_records(folder):
    path = experiment.protocol_file(folder, "presenters: robot, stimuli: [fear], ask: [which, strength]")
    experiment.simulated_results(path, study := folder / "study", lambda _: 0.6)
    setup = Setup.read(str(path), experiment.EXAMPLE)
    files = [*study.glob("*.json"), *sorted(study.glob("records/000001-*"))]
    return [(file, lambda _: setup.open_study(str(study), True).close()) for file in files]


def results(folder):
    def read(path):
        answers = read_answers([path])
        for table in (tables.recognition, tables.ratings, tables.confusion, tables.exclusions):
            table(answers)

    header = "participant,group,phase,practice,trial,attempt,presenter,stimulus,intensity,status,question,kind,options,"
    header += "expected,response,correct,reaction_time,by,robot,simulated\n"
    asked = "which,choice,anger|fear,fear,fear,1,0.8", "strength,rating,1|2|3,,2,,1.5"
    rows = (
        f"S{n // 2},a,test,0,{n},1,robot,fear,0.5,valid,{each},participant,real,1\n" for n in range(4) for each in asked
    )
    yield saved(folder / "trials.csv", header + "".join(rows)), read


def board_replies(folder):
    def read(path, query, seal):
        received = path.read_bytes()
        for reply in (received, seal(received[:200])):  # noise on the line, and a servo that says something odd
            if (reading := query.parse(reply)) and reading.position is not None:
                assert_finite(reading.position)

    seals = {
        "dynamixel": lambda data: dynamixel.packet(2, 0x55, b"\0" + data),
        "feetech": partial(feetech.packet, 2, 0),
    }
    plain = {"ssc32": b"\x50", "maestro": b"\0\x10\0\0", "firmata": b"\xf0\x6e\x02\x04\x20\x06\xf7"}
    for driver in robot.DRIVERS:
        seal = seals.get(driver.split("_")[0], bytes)
        for number, query in enumerate(protocol_for(robot.calibration_of(robot.small_head(driver)).lines[0]).survey(0)):
            data = plain.get(driver, b"\x20\x79\0\0\x01\x03".ljust(60, b"\1")[: query.reply_size - len(seal(b""))])
            assert query.parse(seal(data)), f"{driver} does not take its seed"
            for name, content in (("data", data), ("packet", seal(data))):
                yield saved(folder / f"{driver}-{number}-{name}.bin", content), partial(read, query=query, seal=seal)


def kept_state(folder):
    """What a crash or a bad disk may leave of the files that outlive a run."""
    calibration = robot.calibration_of(robot.small_head()).rewired("", "/dev/no-such-board")
    latch, positions, handover = EstopLatch("/fuzz"), LastPositions(calibration), Handover("/fuzz", STANDARD)
    latch.set("a reason")
    positions.store(calibration.mapping.highest)
    handover.keep(STANDARD.pose({"AU12": 0.5}), 1.0)

    def start_stopped(_):
        assert latch.reason()

    def start_servos(_):
        start = Head(calibration, lambda _: NoPort(), None, LastPositions(calibration).load()).positions
        assert ((calibration.mapping.lowest <= start) & (start <= calibration.mapping.highest)).all()

    def start_animation(_):
        arbiter = Arbiter()
        if request := Handover("/fuzz", STANDARD).request(2.0):
            arbiter.submit(request, 0.0)
        assert_finite(arbiter.frame(0.5))

    yield latch.path, start_stopped
    yield next(state_folder().rglob("*.positions-1")), start_servos
    yield next(state_folder().rglob("*.frame-1")), start_animation


TARGETS = {
    make.__name__: (make, inputs)
    for inputs, makers in {
        500: (notation, board_replies, study_records, kept_state),
        200: (channel_names, expression_yaml, expression_xml, calibration, profile, parameter_file, results),
        100: (servo_sheet, maestro_settings, behaviour_anchors, timeline, protocol, protocol_stimuli, face_import),
    }.items()
    for make in makers
}
