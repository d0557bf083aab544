"""Checks a BOP set against its own models and poses, drawn by OpenCV."""

import json
from pathlib import Path

import cv2
import numpy as np
from meshes import columns, read_binary

FINE = 10

read = lambda path: cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
load = lambda path: json.loads(Path(path).read_text())
box = lambda mask: list(cv2.boundingRect(mask.astype(np.uint8)))

models = {}
for kind, info in load("set/models/models_info.json").items():
    ply = read_binary(f"set/models/obj_{int(kind):06}.ply")
    vertices = columns(ply["vertex"], "xyz")
    models[int(kind)] = vertices, ply["face"]["corners"]
    assert np.isclose(info["diameter"], max(np.linalg.norm(vertices - each, axis=1).max() for each in vertices))
    assert np.allclose([info[f"size_{axis}"] for axis in "xyz"], np.ptp(vertices, axis=0))

counts = {"images": 0, "cut": 0, "hidden": 0}
for scene in sorted(Path("set/train").iterdir()):
    cameras, poses, infos = (load(scene / f"scene_{name}.json") for name in ("camera", "gt", "gt_info"))
    for image, camera in cameras.items():
        name = f"{int(image):06}"
        rgb, depth = read(scene / f"rgb/{name}.png"), read(scene / f"depth/{name}.png")
        assert rgb.shape == (*depth.shape, 3) and depth.dtype == np.uint16 and rgb[depth > 0].mean() > 30
        height, width = depth.shape
        K, covered = np.reshape(camera["cam_K"], (3, 3)), np.zeros(depth.shape, int)
        counts["images"] += 1
        for i, (pose, info) in enumerate(zip(poses[image], infos[image], strict=True)):
            whole, visible = (read(scene / f"{folder}/{name}_{i:06}.png") == 255 for folder in ("mask", "mask_visib"))
            covered += visible
            assert [info["px_count_valid"], info["px_count_visib"]] == [whole.sum(), visible.sum()] and whole[visible].all()
            assert info["visib_fract"] == visible.sum() / info["px_count_all"]
            counts["cut"] += info["px_count_all"] > int(whole.sum())
            counts["hidden"] += bool(visible.sum() < whole.sum())
            if not visible.any():
                continue

            vertices, triangles = models[pose["obj_id"]]
            seen = vertices @ np.reshape(pose["cam_R_m2c"], (3, 3)).T + pose["cam_t_m2c"]
            places = (seen @ K.T)[:, :2] / seen[:, 2:]
            # OpenCV also fills the pixels that an edge only touches, so it draws on a finer grid.
            corner = np.floor(places.min(0)).astype(int)
            size = np.ceil(places.max(0)).astype(int) - corner + 1
            fine = np.zeros(FINE * size[::-1], np.uint8)
            for corners in np.round(256 * FINE * (places - corner)).astype(np.int32)[triangles]:
                cv2.fillConvexPoly(fine, corners, 1, shift=8)
            shift = np.float32([[1, 0, corner[0]], [0, 1, corner[1]]])
            drawn = cv2.warpAffine(fine[::FINE, ::FINE], shift, (width, height), flags=cv2.INTER_NEAREST)
            outline = drawn - cv2.erode(drawn, np.ones((3, 3)))
            assert (drawn != whole).sum() < 0.1 * outline.sum()
            x, y, across, down = info["bbox_obj"]
            assert np.allclose([x, y, x + across - 1, y + down - 1], [*places.min(0), *places.max(0)], atol=2.5)
            assert info["bbox_visib"] == box(visible)
            z = depth[visible] * camera["depth_scale"]
            assert seen[:, 2].min() - 0.1 < z.min() and z.max() < seen[:, 2].max() + 0.1
        assert np.array_equal(covered, depth > 0)

for first in Path("set/train/000001").glob("[dm]*/*.png"):
    again = read(Path("again", *first.parts[-2:]))
    assert (np.abs(read(first).astype(int) - again) > 1).sum() <= 2
print(json.dumps(counts))
