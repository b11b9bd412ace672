cmake_minimum_required(VERSION 3.20)
project(six_servo_head NONE)

find_package(ament_cmake REQUIRED)

install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
install(PROGRAMS scripts/greeter.py DESTINATION lib/${PROJECT_NAME} RENAME greeter)

ament_package()
