"""For each COLMAP camera: how far each pixel is from OpenCV's projection of the triangle that it shows."""

import json

import cv2
import numpy as np
from meshes import read_text

vertices, triangles = read_text("wall.ply")
rows = lambda path: [line.split() for line in open(path) if line.strip() and line[0] != "#"]


def projector(camera):
    """From camera space to places in the picture, where the first pixel's centre is 0.5, 0.5."""
    model, values = camera[1], [float(word) for word in camera[4:]]
    fx, fy, cx, cy, *terms = values[:1] + values if "RADIAL" in model else values
    K = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    still = np.zeros(3)
    if model == "OPENCV_FISHEYE":
        return K, lambda points: cv2.fisheye.projectPoints(points[None], still, still, K, np.array(terms))[0][0]
    return K, lambda points: cv2.projectPoints(points, still, still, K, np.array((terms + [0] * 8)[:8]))[0][:, 0]


results = []
for camera, saved, image in zip(rows("sparse/cameras.txt"), rows("saved/cameras.txt"), rows("sparse/images.txt")):
    w, *axis = map(float, image[1:5])
    turn = cv2.Rodrigues(2 * np.arctan2(np.linalg.norm(axis), w) * np.array(axis) / np.linalg.norm(axis))[0]
    seen = vertices @ turn.T + np.array(image[5:8], float)
    K, project = projector(camera)
    faces, depth = (np.load(f"{kind}{image[0]}.npy") for kind in "fd")
    v, u = np.indices(faces.shape).reshape(2, -1)
    centres = np.stack([u, v], -1) + 0.5

    off_triangle = 0
    steps = np.linspace(0, 1, 12, endpoint=False)[None, :, None]
    for face in np.unique(faces[faces > 0]):
        corners = seen[triangles[face - 1]]
        outline = project((corners[:, None] * (1 - steps) + np.roll(corners, -1, 0)[:, None] * steps).reshape(-1, 3))
        for centre in centres[faces.ravel() == face]:
            off_triangle = max(off_triangle, -cv2.pointPolygonTest(outline.astype(np.float32), tuple(centre), True))

    rays = np.c_[(centres - K[:2, 2]) / K.diagonal()[:2], np.ones(len(u))]
    straight = rays.copy()
    for _ in range(150):
        rays[:, :2] += 0.8 * (centres - project(rays)) / K.diagonal()[:2]
    a, b, c = seen[triangles[faces.ravel() - 1]].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    z = (normals * a).sum(1) / (normals * rays).sum(1)
    z = np.clip(z, np.min([a, b, c], 0)[:, 2], np.max([a, b, c], 0)[:, 2])
    results.append({
        "blank": int((faces == 0).sum()),
        "offTriangle": off_triangle,
        "offPlane": np.abs(depth.ravel() / z - 1).max(),
        "offSaved": np.abs(projector(saved)[1](rays) - project(rays)).max(),
        "bend": np.abs(project(straight) - centres).max(),
    })
print(json.dumps(results))
