// Fuchs, Kedem and Naylor, "On visible surface generation by a priori tree structures", 1980.

import { defineMethod, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { Canvas } from '../canvas';
import { buildTree } from './build';
import { describeNode } from './describe';
import { Eye } from './eye';
import { BACK, FIRST_POLYGON, FRONT, NODE_FIELDS, NONE, PLANE, type BspTree } from './tree';

/**
 * A binary space partition, built once in world space, and walked from back to front for any eye. It counts `polygons`
 * and `writes`, and the tree's `nodes` and `splits`.
 */
export function bsp(): Method {
  return defineMethod({ name: 'bsp', space: 'object', prepare: buildTree, solve: walk });
}

function* walk(frame: Frame, tree: BspTree): Steps<Counters> {
  const { meter, trace } = frame;
  const { nodes, nodeCount } = tree;
  const canvas = yield* Canvas.create(frame);
  const eye = new Eye(frame.view, tree.planes);
  const paintNode = yield* nodePainter(frame, tree, canvas, eye);
  for (let node = 0; trace && node < nodeCount; node++) {
    meter.checkTime();
    trace(describeNode(tree, node));
  }

  // The nodes whose far subtree is being painted: twice the node, plus 1 if the eye is in front of it.
  let path = meter.allocate(Int32Array, 64);
  let depth = 0;
  let next = nodeCount > 0 ? 0 : NONE;
  while (next !== NONE || depth > 0) {
    if (next !== NONE) {
      // Nothing on the far side of a plane can hide what is in it, or on the eye's side of it.
      const inFront = eye.isInFrontOf(nodes[NODE_FIELDS * next + PLANE]);
      trace?.({ kind: 'bsp-walk', node: next, eye: inFront ? 'front' : 'back', stage: 'far' });
      if (next % 1024 === 0 && meter.shouldYield()) yield;
      if (depth === path.length) path = meter.grow(path, depth + 1);
      path[depth++] = 2 * next + +inFront;
      next = nodes[NODE_FIELDS * next + (inFront ? BACK : FRONT)];
    } else {
      const node = path[--depth] >> 1;
      const inFront = path[depth] & 1;
      trace?.({ kind: 'bsp-walk', node, eye: inFront ? 'front' : 'back', stage: 'own' });
      yield* paintNode(node);
      trace?.({ kind: 'bsp-walk', node, eye: inFront ? 'front' : 'back', stage: 'near' });
      next = nodes[NODE_FIELDS * node + (inFront ? FRONT : BACK)];
    }
  }
  return { ...(yield* canvas.finish()), nodes: nodeCount, splits: tree.splitCount };
}

/** Returns a function that paints the polygons in a node's plane. */
function* nodePainter({ meter }: Frame, tree: BspTree, canvas: Canvas, eye: Eye): Steps<(node: number) => Steps> {
  const { nodes, polygons, splits } = tree;
  const { ids, count } = canvas.triangles;
  // Culling and clipping leave a face with no triangle on the screen, with one, or with several in a row.
  const firstTriangles = meter.allocate(Int32Array, tree.faceCount).fill(count);
  yield* meter.inPieces(count, (start, end) => {
    for (let triangle = count - 1 - start; triangle >= count - end; triangle--) {
      if (canvas.mayShow(triangle)) firstTriangles[ids[triangle] - 1] = triangle;
    }
  });

  return function* (node) {
    const end = nodes[NODE_FIELDS * (node + 1) + FIRST_POLYGON];
    for (let polygon = nodes[NODE_FIELDS * node + FIRST_POLYGON]; polygon < end; polygon++) {
      const face = polygons[2 * polygon];
      for (let triangle = firstTriangles[face]; triangle < count && ids[triangle] === face + 1; triangle++) {
        for (let piece = polygons[2 * polygon + 1]; piece !== NONE; piece = splits[piece | 1]) {
          eye.cut(canvas, face, nodes[NODE_FIELDS * splits[piece & ~1] + PLANE], piece & 1 ? -1 : 1);
        }
        canvas.paint(triangle, polygon);
        if (meter.shouldYield()) yield;
      }
    }
  };
}
