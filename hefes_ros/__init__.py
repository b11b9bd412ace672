"""The facial expression engine for ROS 2.

colcon installs rosidl's empty __init__.py in place of this one, so nothing may depend on what is here.
"""

from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    msg: Any
    srv: Any
    action: Any

# In a checkout, the generated hefes_ros.msg and hefes_ros.srv lie in site-packages.
__path__ = extend_path(__path__, __name__)
