cmake_minimum_required(VERSION 3.20)
project(hefes_ros)

option(HEFES_INTERFACES_ONLY "Build the messages alone, as setup.py does" OFF)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(std_msgs REQUIRED)
include(cmake/drop_missing_includes.cmake)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces std_msgs)

if(NOT HEFES_INTERFACES_ONLY)
  include(cmake/install_python.cmake)
  install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN "__pycache__" EXCLUDE)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
