"""Small X3D scenes, written by hand."""

SQUARE = "0 0 0, 1 0 0, 1 1 0, 0 1 0"


def document(scene, title=""):
    return (
        f'<?xml version="1.0"?>\n<X3D><head><meta name="title" content="{title}"/></head><Scene>{scene}</Scene></X3D>'
    )


def square(name="points", inside="", fields='coordIndex="0 1 2 3 -1"'):
    coordinate = f'<Coordinate DEF="{name}" point="{SQUARE}"/>'
    return f"<Shape><IndexedFaceSet {fields}>{coordinate}{inside}</IndexedFaceSet></Shape>"


def route(source, out, target, into):
    return f'<ROUTE fromNode="{source}" fromField="{out}" toNode="{target}" toField="{into}"/>'


def displaced(name="AU12_action", region="chin", place=""):
    """A segment whose displacer is called `region` by DEF."""
    return f"""<HAnimSegment name="{region}"><Transform {place}>{square(f"{region}_points")}</Transform>
    <Coordinate USE="{region}_points" containerField="coord"/>
    <HAnimDisplacer DEF="{region}" name="{name}" coordIndex="1 2" displacements="0.5 0 0, 0 0.25 0"/></HAnimSegment>"""


def driven(target, into="weight", adapter="adapter", clock="clock", timing='cycleInterval="2" loop="true"'):
    """Rises to 1 in the first quarter of a cycle, and falls to 0 by its end."""
    return f"""<TimeSensor DEF="{clock}" {timing}/>
    <ScalarInterpolator DEF="{adapter}" key="0 0.25 1" keyValue="0 1 0"/>
    {route(clock, "fraction_changed", adapter, "set_fraction")}{route(adapter, "value_changed", target, into)}"""
