# Sourced: a scratch folder with a venv, cut off from any ROS of the caller's, and a way to test what is installed there.
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset ROS_DISTRO AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH PYTHONPATH LD_LIBRARY_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

mkdir -p "$scratch/src/hefes_ros"
git -C "$checkout" ls-files -z --cached --others --exclude-standard |
  tar -C "$checkout" --null --ignore-failed-read -T - -c | tar -C "$scratch/src/hefes_ros" -x
cd "$scratch"
"${PYTHON:-python$(<"$checkout/.python-version")}" -m venv venv
export PATH="$scratch/venv/bin:$PATH"

test_installed_pipeline() {
  hefes pose happy | python -c 'import json, sys; assert json.load(sys.stdin)["action_units"]["AU12L"] > 0.5'
  pytest -q -p no:cacheprovider src/hefes_ros/test/nodes/test_pipeline.py
}
