// Three kinds of request. A field that is not set keeps the default in MotionRequest.msg.
#pragma once

#include <hefes_ros/msg/motion_request.hpp>

using hefes_ros::msg::MotionRequest;

// Held until it is replaced or cancelled.
inline MotionRequest smile()
{
  MotionRequest request;
  request.source = "cpp_sender/smile";
  request.expression = "happiness";
  request.intensity = 0.8F;
  return request;
}

// Keyframes: a row of values for each time, and a column for each name.
inline MotionRequest brow_flash()
{
  MotionRequest request;
  request.source = "cpp_sender/brows";
  request.priority = MotionRequest::NORMAL + 1;  // over the smile, which claims the whole face
  request.names = {"AU1", "AU2"};
  request.times = {0.0F, 0.3F, 0.9F, 1.2F};
  request.values = {
    0.0F, 0.0F,
    1.0F, 0.6F,
    1.0F, 0.6F,
    0.0F, 0.0F,
  };
  request.attack = 0.05F;
  request.hold = 0.0F;  // or the last row would be held for ever
  return request;
}

inline MotionRequest cancel(const MotionRequest & held)
{
  MotionRequest request;
  request.source = held.source;
  request.mode = MotionRequest::CANCEL;
  return request;
}
