cmake_minimum_required(VERSION 3.20)
project(cpp_sender)

find_package(ament_cmake REQUIRED)
find_package(hefes_ros REQUIRED)
find_package(rclcpp REQUIRED)

add_executable(sender src/sender.cpp)
target_link_libraries(sender rclcpp::rclcpp ${hefes_ros_TARGETS})
install(TARGETS sender DESTINATION lib/${PROJECT_NAME})

ament_package()
