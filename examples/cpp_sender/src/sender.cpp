// Smiles for `seconds`, also across a restart of animation, and flashes its brows each time that the smile is accepted.

#include <chrono>
#include <memory>
#include <string>

#include <hefes_ros/msg/arbitration.hpp>
#include <hefes_ros/msg/motion_event.hpp>
#include <rclcpp/rclcpp.hpp>

#include "requests.hpp"

using hefes_ros::msg::Arbitration;
using hefes_ros::msg::MotionEvent;
using namespace std::chrono_literals;

class Sender : public rclcpp::Node
{
public:
  Sender()
  : Node("cpp_sender"), seconds_(declare_parameter("seconds", 5.0))
  {
    const auto commands = rclcpp::QoS(1000).reliable();
    requests_ = create_publisher<MotionRequest>("request", commands);
    events_ = create_subscription<MotionEvent>(
      "events", commands, [this](const MotionEvent & event) {on_event(event);});
    arbitration_ = create_subscription<Arbitration>(
      "arbitration", rclcpp::QoS(1).reliable().transient_local(),
      [this](const Arbitration & state) {on_arbitration(state);});
    // DDS drops what is sent before both ends have met. Repeating is harmless: a source's request replaces its last.
    repeat_ = create_wall_timer(200ms, [this] {if (!is_accepted_) {requests_->publish(smile());}});
  }

private:
  void on_arbitration(const Arbitration & state)
  {
    if (!run_id_.empty() && state.run_id != run_id_) {
      is_accepted_ = false;  // animation has restarted, and has forgotten the smile
    }
    run_id_ = state.run_id;
  }

  void on_event(const MotionEvent & event)
  {
    if (event.source.rfind("cpp_sender/", 0) != 0) {
      return;  // the topic carries everybody's events
    }
    const bool is_smile = event.source == smile().source;
    if (event.kind == MotionEvent::REFUSED) {
      RCLCPP_ERROR(get_logger(), "%s was refused: %s", event.source.c_str(), event.detail.c_str());
      rclcpp::shutdown();
    } else if (is_smile && event.kind == MotionEvent::ACCEPTED && !is_accepted_) {
      RCLCPP_INFO(get_logger(), "smiling");
      is_accepted_ = true;
      requests_->publish(brow_flash());
      end_ = create_wall_timer(std::chrono::duration<double>(seconds_), [this] {requests_->publish(cancel(smile()));});
    } else if (is_smile && event.kind == MotionEvent::FINISHED && event.detail == "cancelled") {
      rclcpp::shutdown();
    }
  }

  const double seconds_;
  bool is_accepted_ = false;
  std::string run_id_;
  rclcpp::Publisher<MotionRequest>::SharedPtr requests_;
  rclcpp::Subscription<MotionEvent>::SharedPtr events_;
  rclcpp::Subscription<Arbitration>::SharedPtr arbitration_;
  rclcpp::TimerBase::SharedPtr repeat_, end_;
};

int main(int argc, char ** argv)
{
  rclcpp::init(argc, argv);
  rclcpp::spin(std::make_shared<Sender>());
  rclcpp::shutdown();
}
