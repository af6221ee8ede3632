"""What the viewer shows: a glTF file, or a model of its own."""

import math
from pathlib import Path
from typing import Any, cast

import gltf  # type: ignore[import-untyped]
from cave_gestures.scenes.shapes import hue, solid
from gltf.parseutils import parse_gltf_file  # type: ignore[import-untyped]
from panda3d.core import GeomNode, LColor, LPoint3, Material, NodePath, TextureStage

from cave_gestures import CaveError

UNREADABLE = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_texture_basisu", "EXT_texture_webp"}


def load(file: Path, physical: bool) -> NodePath[Any]:
    """Its materials are for simplepbr if `physical`, and otherwise for a renderer with no shaders."""
    if not file.is_file():
        raise CaveError(f"there is no file {file}")
    try:
        contents = parse_gltf_file(file)
        version, needs = contents["asset"]["version"], UNREADABLE & set(contents.get("extensionsRequired", ()))
    except OSError as error:
        raise CaveError(f"cannot read {file}: {error.strerror}") from error
    except Exception as error:  # the parser has no error of its own
        raise CaveError(f"{file} is not a whole glTF 2 file; export the model as .gltf or .glb") from error
    if not str(version).startswith("2."):
        raise CaveError(f"{file} is glTF {version}; export the model as glTF 2")
    if needs:
        raise CaveError(f"{file} needs {' and '.join(sorted(needs))}; export the model without compression")
    try:
        model = NodePath(gltf.load_model(str(file.absolute()), gltf.GltfSettings(legacy_materials=not physical)))
    except Exception as error:
        raise CaveError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    if not (bounds := model.get_tight_bounds()) or not 0 < (bounds[1] - bounds[0]).length() < math.inf:
        raise CaveError(f"{file} has no mesh to show")
    return model


def wants_normal_maps(model: NodePath[Any]) -> bool:
    """With them switched on, simplepbr leaves a mesh that has no tangents unlit."""
    nodes = (cast(GeomNode, path.node()) for path in model.find_all_matches("**/+GeomNode"))
    meshes = [geom for node in nodes for geom in node.get_geoms()]
    mapped = any(stage.mode == TextureStage.M_normal for stage in model.find_all_texture_stages())
    return mapped and all(mesh.get_vertex_data().has_column("tangent") for mesh in meshes)


def fitted(model: NodePath[Any], size: float) -> NodePath[Any]:
    """A new parent, in which the model's middle is at the origin and its longest side is `size`."""
    low, high = cast(tuple[LPoint3, LPoint3], model.get_tight_bounds())
    scale, holder = size / max(high - low), NodePath("model")
    model.reparent_to(holder)
    model.set_scale(scale)
    model.set_pos(-(low + high) / 2 * scale)
    return holder


def armillary() -> NodePath[Any]:
    """Nested brass rings, each with its planet, around a sun."""
    model = NodePath("armillary")
    brass = Material("brass")
    brass.base_color, brass.metallic, brass.roughness = LColor(1), 0.3, 0.45
    model.set_material(brass)
    globe = [(math.sin(math.pi * n / 16), -math.cos(math.pi * n / 16)) for n in range(17)]
    solid(model, globe, 32, (1, 0.45, 0.05, 1), size=0.24)
    for number, radius in enumerate((0.45, 0.62, 0.8, 1)):
        band = [(radius, -0.035), (radius, 0.035), (radius - 0.04, 0.035), (radius - 0.04, -0.035), (radius, -0.035)]
        ring = solid(model, band, 64, (0.8, 0.5, 0.16, 1))
        ring.set_hpr(50 * number - 40, 30 + 28 * number, 0)
        around = 2.4 * number - 0.6
        solid(
            ring,
            globe,
            24,
            hue(0.55 + 0.27 * number, 0.9),
            (radius * math.cos(around), radius * math.sin(around), 0),
            0.1,
        )
    return model
