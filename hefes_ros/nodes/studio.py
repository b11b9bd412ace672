"""Serves the studio: the pad, the expression editors and the timeline, in a browser."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from rclpy.logging import get_logger
from rclpy.node import Node
from std_msgs.msg import String

from hefes_ros.avatar.skin.choice import muscle_file
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import setting
from hefes_ros.ros import qos
from hefes_ros.ros.library import FaceParameters, calibration_if_named
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.studio_face import RosFace
from hefes_ros.studio import require_studio


@dataclass(frozen=True)
class Parameters(FaceParameters):
    port: int = setting(8642, "The port to listen on; 0 is any free one.", between=(0, 65535))
    host: str = setting("127.0.0.1", "The address to listen on. Any other than this one needs the token.")
    token: str = setting("", "What a browser must show. Empty: none on 127.0.0.1, and a random one elsewhere.")
    head: str = setting("", "The head that the pages show, as for avatar_display.")
    skin: str = setting("blendshape", "What moves it: `blendshape`, `physical` or a muscle rig's `.yaml` file.")

    def __post_init__(self) -> None:
        super().__post_init__()
        muscle_file(self.skin)


class StudioNode(Node):
    """If it cannot serve, it says why and stays alive, so that the rest of the pipeline carries on."""

    def __init__(self) -> None:
        super().__init__("studio")
        parameters = declare(self, Parameters)
        self._resources = ExitStack()
        self._address = self.create_publisher(String, "studio/address", qos.LATCHED)
        try:
            self._serve(parameters)
        except HefesError as error:
            self.get_logger().warning(f"No studio: {error}")
            self._address.publish(String(data=""))

    def close(self) -> None:
        self._resources.close()

    def _serve(self, parameters: Parameters) -> None:
        require_studio()
        from hefes_ros.studio.app import studio_app
        from hefes_ros.studio.head_stream import HeadStream, load_model
        from hefes_ros.studio.web import Server

        face = RosFace(self, parameters)
        head = HeadStream(partial(load_model, name=parameters.head, skin=parameters.skin))
        app = studio_app(face, calibration_if_named(parameters.calibration), self.get_namespace(), head)
        self._resources.callback(face.close)
        server = self._resources.enter_context(Server(app, parameters.host, parameters.port, parameters.token))
        # The node's own logger also writes to /rosout, and so would put the token into every bag.
        logger = get_logger("hefes_studio") if server.token else self.get_logger()
        logger.info(f"The studio is at {server.link}")
        self._address.publish(String(data=server.address))


create = StudioNode
