"""Checks one view's amodal masks, EXR files and point cloud."""

import json

import cv2
import numpy as np
from meshes import columns, read_binary

read = lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED)
labels = json.load(open("labels.json"))
for each in labels["objects"]:
    alone = np.load(f"alone{each['id']}.npy")
    assert np.array_equal(read(f"whole{each['id']}.png"), 255 * alone)
    assert [each["amodalPixels"], each["amodalBox"]] == [alone.sum(), list(cv2.boundingRect(alone.astype(np.uint8)))]
    assert each["visibleFraction"] == each["pixels"] / alone.sum()

depth, normals, color = np.load("d.npy"), np.load("n.npy"), read("c.png")
assert np.array_equal(read("d.exr"), depth) and np.array_equal(read("n.exr")[..., ::-1], normals)
linear = ((color[..., :3] / 255 + 0.055) / 1.055) ** 2.4
alpha = color[..., 3:] / 255
assert np.abs(read("c.exr") - np.dstack([linear * alpha, alpha])).max() < 0.01 < linear.max()

points = read_binary("p.ply")["vertex"]
view, projection = (np.reshape(labels["camera"][name], (4, 4)).T for name in ("view", "projection"))
clip = np.c_[columns(points, "xyz"), np.ones(len(points))] @ (projection @ view).T
v, u = np.nonzero(depth)
places = (1 + clip[:, :2] / clip[:, 3:] * [1, -1]) / 2 * depth.shape[::-1]
assert np.allclose(places, np.c_[u, v] + 0.5, atol=1e-3) and np.allclose(clip[:, 3], depth[v, u])
assert np.allclose(columns(points, ["nx", "ny", "nz"]) @ view[:3, :3].T, normals[v, u], atol=1e-6)
assert np.array_equal(columns(points, ["blue", "green", "red"]), color[v, u, :3])

fractions = [each["visibleFraction"] for each in labels["objects"]]
print(json.dumps({"objects": len(fractions), "partlyHidden": sum(0 < each < 0.99 for each in fractions)}))
