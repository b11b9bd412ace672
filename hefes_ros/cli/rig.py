"""`hefes rig MESH`: makes a bare mesh animatable, in the browser or from an Xface .fdp."""

import argparse
import math
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE, check_output, write_atomically
from hefes_ros.base.signals import stop_on_signals

if TYPE_CHECKING:
    from hefes_ros.formats.rigging_file import Rigging
    from hefes_ros.formats.xface import Fdp


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = (
        "a .obj, .glb, .gltf, .fbx, .x3d or .wrl; the .yaml that was saved for one; or an Xface .fdp beside its mesh"
    )
    parser.add_argument("mesh", type=Path, metavar="MESH", help=kinds)
    parser.add_argument("--out", type=Path, metavar="FILE.yaml", help="where to save (default: beside the mesh)")
    parser.add_argument("--port", type=int, default=0, help="of the page, on 127.0.0.1 (default: any free one)")
    instead = parser.add_argument_group("instead of serving the page")
    instead.add_argument("--fdp", type=Path, metavar="FILE", help="take the points of this Xface file, and save")
    instead.add_argument("--areas", action="store_true", help="also take its areas, in place of the usual ones")
    instead.add_argument("--propose", action="store_true", help="add the points that are missing, and save")
    instead.add_argument("--fapus", action="store_true", help="print the FAPUs, and save nothing")
    instead.add_argument("--overwrite", action="store_true", help="replace the saved file if it exists")


def run(arguments: argparse.Namespace) -> None:
    require_avatar()
    if not arguments.mesh.exists():
        raise FileError(arguments.mesh, "there is no such file")
    if arguments.out and arguments.out.suffix.lower() not in (".yaml", ".yml"):
        raise FileError(arguments.out, "the file to write must end in .yaml")
    if arguments.fdp or arguments.propose or arguments.fapus or arguments.mesh.suffix.lower() == ".fdp":
        _without_page(arguments)
    else:
        _serve(arguments)


def _serve(arguments: argparse.Namespace) -> None:
    from hefes_ros.studio import require_studio

    require_studio()
    from aiohttp import web

    from hefes_ros.studio.mesh_folder import OneMesh
    from hefes_ros.studio.rig_routes import RigRoutes
    from hefes_ros.studio.web import Server, new_app

    async def to_the_page(_: web.Request) -> web.Response:
        raise web.HTTPSeeOther("/rig")

    meshes, app = OneMesh(arguments.mesh, arguments.out), new_app(16 * MEGABYTE)
    out = meshes.open(arguments.mesh.name).out  # a file that cannot be read is told of here, and not in the page
    RigRoutes(meshes).add_to(app)
    app.router.add_get("/", to_the_page)
    with stop_on_signals() as stop, Server(app, port=arguments.port) as server:
        print(f"Pick the points at {server.link_to('rig')}\nSave writes {out}. Ctrl-C ends this.", flush=True)
        stop.wait()


def _without_page(arguments: argparse.Namespace) -> None:
    from hefes_ros.avatar.rigging.proposal import completed, units_of
    from hefes_ros.formats.heads import blaming
    from hefes_ros.formats.models.reading import Reading
    from hefes_ros.formats.xface import picks_on, read_fdp
    from hefes_ros.studio.mesh_folder import open_job

    given, is_fdp = arguments.mesh, arguments.mesh.suffix.lower() == ".fdp"
    fdp_file = arguments.fdp or (given if is_fdp else None)
    fdp = read_fdp(fdp_file) if fdp_file else None
    if fdp and is_fdp and not (given := Reading(given).beside(fdp.mesh_file)):
        print(f"{arguments.mesh}: {len({point.name for point in fdp.points})} feature points")
        _print_units({}, fdp)
        if arguments.fapus:
            return
        raise FileError(
            arguments.mesh, f"its mesh {fdp.mesh_file[:100]!r} is not beside it; name one: hefes rig MESH --fdp FILE"
        )
    job = open_job(given, arguments.out)
    if not arguments.fapus:
        check_output(job.out, arguments.overwrite, job.rigging.mapping.model)
    mesh = job.rigging.mesh
    picks = picks_on(mesh.model, fdp) if fdp else job.rigging.picks
    if fdp and not arguments.areas:  # they are cut for Xface's small movements, and crease under ours
        picks = replace(picks, areas={})
    if not picks.points:
        raise HefesError(f"{given} has no feature points yet; pick some with: hefes rig {shlex.quote(str(given))}")
    with blaming(fdp_file or given):
        if arguments.propose:
            picks = replace(picks, points=completed(mesh, picks.points))
        _print_units(units_of(mesh, picks.points), fdp)
        if not arguments.fapus:
            _save(replace(job.rigging, picks=picks), job.out)


def _save(rigging: "Rigging", out: Path) -> None:
    from hefes_ros.avatar.progress import Progress
    from hefes_ros.avatar.rigging.fit import rig_head

    rigged = rig_head(rigging.mesh, rigging.picks, rigging.mapping, Progress())  # what is saved must show
    write_atomically(out, rigging.content(out))
    for note in (*rigged.notes, *rigged.warnings):
        print(f"Note: {note}")
    print(f"wrote {out}: {len(rigging.picks.points)} feature points, {len(rigging.picks.areas)} areas")


def _print_units(measured: dict[str, float], fdp: "Fdp | None") -> None:
    stated = fdp.units if fdp else {}
    print(f"{'FAPU':22}{'MEASURED':>10}{'IN THE FDP' if stated else '':>12}".rstrip())
    for unit in stated | measured:
        own, theirs = (f"{units[unit]:.4g}" if unit in units else "" for units in (measured, stated))
        own = f"{math.degrees(measured[unit]):.1f} deg" if unit == "forehead_tilt" else own
        print(f"{unit:22}{own:>10}{theirs:>12}".rstrip())
