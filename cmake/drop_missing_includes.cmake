# The ROS wheels on PyPI name include folders of the machine that built them, which CMake refuses.
# In a ROS installation every folder exists and this changes nothing.
foreach(package action_msgs builtin_interfaces service_msgs std_msgs unique_identifier_msgs)
  find_package(${package} QUIET)  # Humble has no service_msgs
  set(target ${package}::${package}__rosidl_generator_py)
  if(TARGET ${target})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    set(existing "")
    foreach(folder ${folders})
      if(EXISTS "${folder}")
        list(APPEND existing "${folder}")
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${existing}")
  endif()
endforeach()
