"""Draws depth, ids and amodal masks with pyrender on OSMesa, for src/dataset.ts.

Reads the scene as one line of JSON, and then a camera pose on each line. Answers each with the milliseconds that its
passes took, and each object's visible and amodal pixels.
"""

import json
import os
import sys
import time

os.environ["PYOPENGL_PLATFORM"] = "osmesa"
import numpy as np

np.infty = np.inf  # pyrender predates NumPy 2.
import pyrender
from pyrender import RenderFlags


def matrix(columns):
    return np.reshape(columns, (4, 4)).T


given = json.loads(input())
scene = pyrender.Scene(bg_color=[0, 0, 0, 0])
nodes = []
for each in given["objects"]:
    primitive = pyrender.Primitive(np.reshape(each["positions"], (-1, 3)), indices=np.reshape(each["indices"], (-1, 3)))
    nodes.append(scene.add(pyrender.Mesh([primitive]), pose=matrix(each["transform"])))
camera = scene.add(pyrender.PerspectiveCamera(given["fovY"], given["near"], given["far"]))
renderer = pyrender.OffscreenRenderer(given["width"], given["height"])
colors = {node: [i + 1, 0, 0] for i, node in enumerate(nodes)}
print(json.dumps(f"pyrender {pyrender.__version__}"), flush=True)

for line in sys.stdin:
    scene.set_pose(camera, matrix(json.loads(line)))
    start = time.perf_counter()
    ids, depth = renderer.render(scene, RenderFlags.SEG, colors)
    for node in nodes:
        node.mesh.is_visible = False
    masks = []
    for node in nodes:
        node.mesh.is_visible = True
        masks.append(renderer.render(scene, RenderFlags.DEPTH_ONLY) > 0)
        node.mesh.is_visible = False
    for node in nodes:
        node.mesh.is_visible = True
    ms = 1000 * (time.perf_counter() - start)
    visible = np.bincount(ids[..., 0].ravel(), minlength=len(nodes) + 1)[1:]
    print(json.dumps({"ms": ms, "visible": visible.tolist(), "amodal": [int(mask.sum()) for mask in masks]}), flush=True)
