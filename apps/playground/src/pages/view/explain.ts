import { DepthBuffer, type DepthFormat } from '@zb/depth-buffer';
import {
  coversPixel,
  FaceIndex,
  pixelRays,
  projectScene,
  type Scene,
  type ScreenTriangle,
  type View,
} from '@zb/geometry';
import { culledFaces, SUBPIXELS } from '@zb/geometry/internal';
import type { MethodName } from '@zb/hsr-compare';
import { dot, planeSide, type Plane } from '@zb/math';
import { faceOf } from '../../stage/faces';
import { count, digits } from '../../ui/words';

export interface Surface {
  readonly id: number;
  readonly name: string;
  /** In world space, with a normal of unit length. */
  readonly plane: Plane;
  /** Along the camera axis. */
  readonly z: number;
  /** What a depth buffer of the chosen format holds for it. */
  readonly stored: string;
  readonly isWinner: boolean;
  readonly reason: string;
}

export interface Explanation {
  readonly x: number;
  readonly y: number;
  /** The nearest first. */
  readonly surfaces: readonly Surface[];
  readonly total: number;
}

export interface Question {
  readonly x: number;
  readonly y: number;
  readonly method: MethodName;
  readonly format: DepthFormat;
  /** The face that the method gave the pixel to. */
  readonly winner: number;
}

interface Candidate extends Omit<Surface, 'isWinner' | 'reason'> {
  readonly culledAs: 'back' | 'front' | undefined;
  readonly isSeeThrough: boolean;
}

const MAX_LISTED = 40;

/** Lists the triangles that cover a pixel's centre, by the rule that the methods use. */
export function explain(scene: Scene, view: View, question: Question): Explanation {
  const { x, y, method, format } = question;
  const faces = new FaceIndex(scene);
  const ray = pixelRays(view)(x + 0.5, y + 0.5);
  const buffer = new DepthBuffer({ width: 1, height: 1, format, implementation: 'reference' });
  const cull = method === 'backface' && view.cull !== 'front' ? 'back' : view.cull;

  const store = (triangle: ScreenTriangle): string => {
    const positions = triangle.flatMap(([across, down, depth]) => [
      across / SUBPIXELS - x,
      down / SUBPIXELS - y,
      depth,
    ]);
    buffer.draw({ positions }, { depthCompare: 'always' });
    return format.startsWith('unorm') ? count(buffer.readWords()[0]) : digits(buffer.readDepth()[0], 9);
  };

  const candidates: Candidate[] = [];
  projectScene(
    scene,
    { ...view, cull: 'none' },
    format === 'float32-reversed' ? 'reversed' : 'forward',
    (triangle, id) => {
      if (!coversPixel(triangle, x, y)) return;
      const { instance, name, plane } = faceOf(scene, faces, id);
      const approach = dot([plane[0], plane[1], plane[2]], ray.direction);
      const side = approach < 0 ? 'front' : 'back';
      candidates.push({
        id,
        name,
        plane,
        z: -planeSide(plane, ray.origin) / approach,
        stored: store(triangle),
        culledAs: culledFaces(cull, instance) === side ? side : undefined,
        isSeeThrough: (instance.material?.alphaMode ?? 'opaque') !== 'opaque',
      });
    },
  );

  candidates.sort((a, b) => a.z - b.z || a.id - b.id);
  const winner = candidates.find(({ id }) => id === question.winner);
  const surfaces = candidates
    .filter((candidate, place) => place < MAX_LISTED || candidate === winner)
    .map((candidate) => ({
      ...candidate,
      isWinner: candidate === winner,
      reason: candidate === winner ? whyItWon(winner, candidates, question) : whyItLost(candidate, winner, question),
    }));
  return { x, y, surfaces, total: candidates.length };
}

const ties = (a: Candidate, b: Candidate, { method }: Question): boolean =>
  a.z === b.z || (method.startsWith('zbuffer') && a.stored === b.stored);

function whyItWon(winner: Candidate, all: readonly Candidate[], question: Question): string {
  const rivals = all.filter((other) => other !== winner && !other.culledAs && !other.isSeeThrough);
  const tied = rivals.find((other) => ties(other, winner, question));
  if (tied) return `Its depth ties with that of face ${count(tied.id)}, and ${tieRule(winner, tied)}.`;
  if (rivals.some(({ z }) => z < winner.z)) return 'It is not the nearest, yet this method left it on top.';
  return rivals.length ? 'It is the nearest.' : 'Nothing competes with it.';
}

function whyItLost(loser: Candidate, winner: Candidate | undefined, question: Question): string {
  if (loser.culledAs) return `Culled as a ${loser.culledAs} face, before any test of depth.`;
  if (loser.isSeeThrough && loser.z < (winner?.z ?? Infinity)) return 'It is see-through here, and hides nothing.';
  if (!winner) return question.winner ? 'A line or a point is in front of it.' : 'This method did not draw it here.';
  if (ties(loser, winner, question)) return `Its depth ties with the winner’s, and ${tieRule(winner, loser)}.`;
  const gap = digits(Math.abs(loser.z - winner.z));
  return loser.z > winner.z ? `It lies ${gap} behind the winner.` : `It is nearer by ${gap}, but this method hid it.`;
}

function tieRule(winner: Candidate, loser: Candidate): string {
  return winner.id < loser.id ? 'the lower id wins' : 'the order of painting decides';
}
