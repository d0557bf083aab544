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
import { PLAIN } from '../../stage/draft';
import { faceOf } from '../../stage/faces';
import { count, digits, percent } from '../../ui/words';
import { cameraThrough, isSeeThrough, type Render } from './layers';

export interface Surface {
  readonly id: number;
  readonly name: string;
  /** In world space, with a normal of unit length. */
  readonly plane: Plane;
  /** Along the camera axis. */
  readonly z: number;
  /** What a depth buffer of the chosen format holds for it. */
  readonly stored: string;
  /** How much of the pixel is its own, from 0 to 1. */
  readonly share: number;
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
  /** How far the camera stands behind the eye that depths are told from. */
  readonly behind: number;
  /** Whether see-through faces blend, as in the picture. A map holds one face for each pixel. */
  readonly blends: boolean;
}

interface Candidate extends Omit<Surface, 'share' | 'reason'> {
  readonly instance: number;
  readonly culledAs: 'back' | 'front' | undefined;
  readonly isSeeThrough: boolean;
}

const MAX_LISTED = 40;

/** The triangles that cover a pixel's centre, by the rule that the methods use, and the nearest first. */
function candidatesAt(scene: Scene, view: View, question: Question): Candidate[] {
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
        instance: faces.instanceOf(id),
        isSeeThrough: isSeeThrough(instance),
      });
    },
  );

  return candidates.sort((a, b) => a.z - b.z || a.id - b.id);
}

export async function explain(scene: Scene, view: View, render: Render, question: Question): Promise<Explanation> {
  const { x, y } = question;
  const candidates = candidatesAt(scene, view, question);
  const drawn = candidates.filter(({ culledAs }) => !culledAs);
  const layers = question.blends ? drawn.filter(({ isSeeThrough }) => isSeeThrough).slice(0, MAX_LISTED) : [];
  const hidden = layers.length ? Uint8Array.from(scene.instances, (instance) => +isSeeThrough(instance)) : undefined;
  const winnerId = (await render('faces', { hidden })).data[y * view.width + x];
  const winner = candidates.find(({ id }) => id === winnerId);

  const alphaOf = async (layer: Candidate): Promise<number> => {
    const depths = drawn.filter(({ instance }) => instance === layer.instance).map(({ z }) => (z + layer.z) / 2);
    const camera = cameraThrough(
      view,
      x,
      y,
      depths.findLast((z) => z < layer.z),
      depths.find((z) => z > layer.z),
    );
    const hidden = Uint8Array.from(scene.instances, (_, index) => +(index !== layer.instance));
    return (await render('radiance', { ...PLAIN, camera, width: 1, height: 1, hidden, ground: false })).data[3];
  };

  // From front to back, each layer takes its alpha of what those before it have left.
  const blended = new Map<Candidate, Pick<Surface, 'share' | 'reason'>>();
  let left = 1;
  let cover = winner;
  for (const layer of layers) {
    if (cover && layer.z >= cover.z) break;
    const alpha = await alphaOf(layer);
    if (alpha >= 1) cover = layer;
    else if (alpha > 0) {
      const share = left * alpha;
      blended.set(layer, {
        share,
        reason: `Its alpha is ${digits(alpha, 2)}, so it gives ${percent(share)} of the colour.`,
      });
      left -= share;
    }
  }

  const outcomeOf = (candidate: Candidate): Pick<Surface, 'share' | 'reason'> => {
    if (candidate !== cover) return { share: 0, reason: whyItLost(candidate, cover, winnerId > 0, question) };
    if (left < 1)
      return { share: left, reason: `It shows through what is in front, and gives ${percent(left)} of the colour.` };
    return { share: 1, reason: whyItWon(candidate, candidates, question) };
  };
  const surfaces = candidates
    .filter((candidate, place) => place < MAX_LISTED || candidate === cover)
    .map((candidate) => ({
      ...candidate,
      ...(blended.get(candidate) ?? outcomeOf(candidate)),
      z: candidate.z - question.behind,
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

function whyItLost(loser: Candidate, winner: Candidate | undefined, isTaken: boolean, question: Question): string {
  if (loser.culledAs) return `Culled as a ${loser.culledAs} face, before any test of depth.`;
  if (loser.isSeeThrough && loser.z < (winner?.z ?? Infinity)) return 'It is see-through here, and hides nothing.';
  if (!winner) return isTaken ? 'A line or a point is in front of it.' : 'This method did not draw it here.';
  if (ties(loser, winner, question)) return `Its depth ties with the winner’s, and ${tieRule(winner, loser)}.`;
  const gap = digits(Math.abs(loser.z - winner.z));
  return loser.z > winner.z ? `It lies ${gap} behind the winner.` : `It is nearer by ${gap}, but this method hid it.`;
}

function tieRule(winner: Candidate, loser: Candidate): string {
  return winner.id < loser.id ? 'the lower id wins' : 'the order of painting decides';
}
