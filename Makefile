PYTHON ?= python$(file < .python-version)
VENV := .venv
BIN := $(VENV)/bin
INTERFACES := $(wildcard msg/*.msg srv/*.srv action/*.action)
PEERS := pypot==5.0.2 pandas python-dateutil pytz six tzdata
# Open3D's libraries, software rendering, a voice and sound; then a screen, a video encoder and a browser.
RUN_PACKAGES := libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libgomp1 libusb-1.0-0 espeak-ng alsa-utils
TEST_PACKAGES := xvfb ffmpeg chromium

# The venv holds a ROS of its own, which a sourced one must not leak into.
unexport ROS_DISTRO ROS_VERSION ROS_PYTHON_VERSION RMW_IMPLEMENTATION AMENT_PREFIX_PATH COLCON_PREFIX_PATH
unexport CMAKE_PREFIX_PATH PYTHONPATH LD_LIBRARY_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: run test lint bench setup clean

run: setup
	-@.ci/system-packages $(RUN_PACKAGES)
	-@$(BIN)/hefes head fetch
	@exec $(BIN)/hefes up sim --demo

test: lint
	-@.ci/system-packages $(RUN_PACKAGES)
	-@.ci/system-packages $(TEST_PACKAGES)
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: setup
	$(BIN)/pip install --quiet --no-deps --target build/peers --upgrade $(PEERS)
	PYTHONPATH=build/peers $(BIN)/python -m bench

setup: $(VENV)/installed

$(VENV)/installed: .python-version pyproject.toml setup.py CMakeLists.txt $(INTERFACES)
	@echo "Setting up $(VENV) and building the ROS interfaces; the first time takes a few minutes."
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]' --config-settings editable_mode=compat
	touch $@

clean:
	rm -rf $(VENV) build dist *.egg-info
