<?xml version="1.0"?>
<package format="3">
  <name>cpp_sender</name>
  <version>0.1.0</version>
  <description>An example: motion requests to hefes_ros from C++.</description>
  <maintainer email="maintainers@hefes-ros.invalid">The hefes_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <depend>hefes_ros</depend>
  <depend>rclcpp</depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
