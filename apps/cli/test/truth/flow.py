"""Warps each view's face ids from the next view's, and gives the shares of the pixels that match."""

import json
from glob import glob

import cv2
import numpy as np

pairs = len(glob("*.flo"))
shown, hidden = [], []
for view in range(pairs):
    faces, following = (np.load(f"{i}.npy").astype(np.float32) for i in (view, view + 1))
    flow, occluded = cv2.readOpticalFlow(f"{view}.flo"), cv2.imread(f"{view}.png", cv2.IMREAD_UNCHANGED) > 0
    assert not flow[faces == 0].any() and not occluded[faces == 0].any()
    places = flow + np.indices(faces.shape, np.float32)[::-1].transpose(1, 2, 0)
    warped = lambda x, y: cv2.remap(following, places + np.float32([x, y]), None, cv2.INTER_NEAREST)
    # A triangle's tip is thinner than a pixel, so this goes by the sides of the boxes, each of two triangles.
    beside = np.any([(warped(x, y) + 1) // 2 == (faces + 1) // 2 for x in (-1, 0, 1) for y in (-1, 0, 1)], 0)
    shown.append(np.stack([warped(0, 0) == faces, beside, following == faces], -1)[(faces > 0) & ~occluded])
    hidden.append((warped(0, 0) == faces)[occluded])

shown, hidden = np.concatenate(shown), np.concatenate(hidden)
shares = dict(zip(["matched", "matchedBeside", "matchedUnwarped"], shown.mean(0)))
print(json.dumps({"pairs": pairs, **shares, "matchedOccluded": hidden.mean(), "occluded": len(hidden) / len(shown)}))
