<?xml version="1.0"?>
<package format="3">
  <name>six_servo_head</name>
  <version>0.1.0</version>
  <description>An example: hefes_ros on a six-servo head, with a node of its own.</description>
  <maintainer email="maintainers@hefes-ros.invalid">The hefes_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <exec_depend>hefes_ros</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
