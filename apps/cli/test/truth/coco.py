"""pycocotools reads a BOP scene's annotations, and gets the masks of its folder `mask_visib`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools import mask as masks
from pycocotools.coco import COCO

scene = Path(sys.argv[1])
with redirect_stdout(None):
    coco = COCO(str(scene / "scene_gt_coco.json"))
poses = json.loads((scene / "scene_gt.json").read_text())
for image in coco.imgs.values():
    assert Image.open(scene / image["file_name"]).size == (image["width"], image["height"])
    annotations = {each["object_id"]: each for each in coco.imgToAnns[image["id"]]}
    for i, pose in enumerate(poses[str(image["id"])]):
        visible = np.array(Image.open(scene / f"mask_visib/{image['id']:06}_{i:06}.png")) > 0
        assert (i + 1 in annotations) == visible.any()
        if each := annotations.get(i + 1):
            assert np.array_equal(coco.annToMask(each), visible)
            assert [each["area"], each["bbox"]] == [masks.area(each["segmentation"]), list(masks.toBbox(each["segmentation"]))]
            assert coco.cats[each["category_id"]]["name"] == f"part{pose['obj_id'] - 1}"
print(json.dumps({"annotations": len(coco.anns)}))
