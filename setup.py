"""Builds the ROS interfaces into the wheel. colcon uses CMakeLists.txt directly and never runs this."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
MANIFEST = ElementTree.parse(ROOT / "package.xml")

if os.environ.get("ROS_DISTRO"):
    sys.exit(
        f"ROS {os.environ['ROS_DISTRO']} is sourced, and pip would install a second ROS over it.\n"
        "Build hefes_ros with `colcon build` in a workspace, or run pip in a shell without ROS."
    )


class BuildInterfaces(build_ext):
    def run(self) -> None:
        staged = Path(self.build_temp, "interfaces").resolve()
        shutil.rmtree(staged, ignore_errors=True)
        with tempfile.TemporaryDirectory() as build:
            self._run_cmake(build, staged)
        generated = next(staged.glob("lib/python*/site-packages/hefes_ros"))
        (generated / "__init__.py").unlink()
        libraries = list(staged.glob("lib/*.so"))
        if self.editable_mode:
            # Into the venv, not the checkout, where colcon would install them for the wrong ROS.
            prefix = Path(self.get_finalized_command("install_data").install_dir)
            package = prefix / generated.relative_to(staged)
            package.mkdir(parents=True)
            for library in libraries:
                shutil.copy(library, prefix / "lib")
        else:
            package = Path(self.build_lib, "hefes_ros")
            self.distribution.data_files.append(("lib", [os.path.relpath(library) for library in libraries]))
        shutil.copytree(generated, package, ignore=shutil.ignore_patterns("*.c", "__pycache__"), dirs_exist_ok=True)

    def _run_cmake(self, build: str, staged: Path) -> None:
        import ament_package

        # In pip's isolated build the wheels are not under sys.prefix.
        prefix = str(Path(ament_package.__file__).parents[4])
        environment = {**os.environ, "AMENT_PREFIX_PATH": prefix, "CMAKE_PREFIX_PATH": prefix}
        options = {
            "HEFES_INTERFACES_ONLY": "ON",
            "BUILD_TESTING": "OFF",
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_INSTALL_PREFIX": staged,
            "CMAKE_INSTALL_MESSAGE": "NEVER",
            "Python3_EXECUTABLE": sys.executable,
            "Python3_INCLUDE_DIR": sysconfig.get_path("include"),
        }
        definitions = [f"-D{name}={value}" for name, value in options.items()]
        for arguments in (
            ["-G", "Ninja", "-Wno-dev", "-S", ROOT, "-B", build, *definitions],
            ["--build", build, "--target", "install"],
        ):
            subprocess.run(["cmake", *arguments], env=environment, check=True)

    def get_outputs(self) -> list[str]:
        return []

    def get_output_mapping(self) -> dict[str, str]:
        return {}


setup(
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    ext_modules=[Extension("hefes_ros.interfaces", sources=[])],
    cmdclass={"build_ext": BuildInterfaces},
    data_files=[
        (f"share/hefes_ros/{folder}", [str(file) for file in folder.iterdir() if file.is_file()])
        for folder in (Path("config"), *filter(Path.is_dir, Path("config").rglob("*")))
    ],
)
