import { getHeapSpaceStatistics } from 'node:v8';
import { zBuffer } from '@zb/depth-buffer';
import { builtInScene, FaceIndex, fitCamera, type Camera, type Scene, type Solver } from '@zb/geometry';
import { multiply, transformPoint } from '@zb/math';
import { OcclusionBuffer } from '@zb/occlusion';
import type { Command } from 'commander';
import { median, rounded } from './statistics';

const SIZE = { width: 512, height: 256 };
const SCREEN = { width: 1920, height: 1080 };
const STREET_SPACING = 20;
const WARM_UP_FRAMES = 200;

/** Of the eye, in metres. The roofs are between 6 and 50. */
const STREET = 1.7;
const ABOVE = [20, 40, 60, 90, 120];

/** Half in the streets and half above them, looking all ways at something 150 m ahead. */
function camerasIn(city: Scene, count: number): { altitude: number; camera: Camera }[] {
  return Array.from({ length: count }, (_, i) => {
    const altitude = i % 2 ? ABOVE[(i >> 1) % ABOVE.length] : STREET;
    const [x, z, heading] = [(5 + ((i * 37) % 90)) * STREET_SPACING, -100 - ((i * 613) % 1800), i * 2.4];
    const target = [x + 150 * Math.sin(heading), 14, z - 150 * Math.cos(heading)] as const;
    return { altitude, camera: fitCamera(city, SCREEN.width / SCREEN.height, { eye: [x, altitude, z], target }) };
  });
}

/** The city as an engine would hold it: every building is an occluder, and has a box. */
class CulledCity {
  readonly buffer = new OcclusionBuffer(SIZE);
  readonly visible: Uint8Array;
  private readonly boxes: Float32Array;
  private readonly cube;

  constructor(private readonly city: Scene) {
    const { instances } = city;
    this.cube = this.buffer.createOccluder(instances[0].mesh);
    this.visible = new Uint8Array(instances.length);
    this.boxes = Float32Array.from(
      instances.flatMap(({ transform }) =>
        [-0.5, 0.5].flatMap((side) => transformPoint(transform, [side, side, side])),
      ),
    );
  }

  ask(): number {
    return this.buffer.testBoxes(this.boxes, this.visible);
  }

  frame(viewProjection: Float64Array): number {
    const { instances } = this.city;
    this.buffer.begin(viewProjection);
    for (let i = 0; i < instances.length; i++) this.buffer.draw(this.cube, instances[i].transform);
    return this.ask();
  }
}

function medianMs(frames: number, work: () => unknown): number {
  const times = Array.from({ length: frames }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return median(times);
}

/** The growth of the JavaScript heap, less what measuring it takes. A collection would spoil only one sample. */
function bytesPerFrame(frame: () => unknown): number {
  const used = (): number => getHeapSpaceStatistics().reduce((sum, space) => sum + space.space_used_size, 0);
  const growth = (frames: number): number => {
    const before = used();
    for (let i = 0; i < frames; i++) frame();
    return used() - before;
  };
  return median(Array.from({ length: 9 }, () => (growth(20) - growth(0)) / 20));
}

async function shownBy(solver: Solver, faces: FaceIndex, camera: Camera): Promise<number[]> {
  const { ids } = (await solver.solve({ camera, ...SCREEN, cull: 'none' })).visibility;
  const shown = new Set<number>();
  for (let i = 0; i < ids.length; i++) if (ids[i] && ids[i] !== ids[i - 1]) shown.add(faces.instanceOf(ids[i]));
  return [...shown];
}

type Measures = Record<'altitude' | 'frameMs' | 'queriesMs' | 'shown' | 'shownButCulled' | 'hidden' | 'culled', number>;

function summaryOf(views: readonly Measures[]): Record<string, number> {
  const sum = (key: keyof Measures): number => views.reduce((total, view) => total + view[key], 0);
  return {
    views: views.length,
    'frame ms': rounded(sum('frameMs') / views.length, 2),
    'queries ms': rounded(sum('queriesMs') / views.length, 2),
    shown: sum('shown'),
    'of those, culled': sum('shownButCulled'),
    hidden: sum('hidden'),
    '% culled': rounded((100 * sum('culled')) / sum('hidden'), 1),
    'in the worst view': rounded(
      100 * Math.min(...views.map(({ culled, hidden }) => (hidden ? culled / hidden : 1))),
      1,
    ),
  };
}

async function occlusion(options: { frames: string; views: string }): Promise<void> {
  const city = builtInScene('city');
  const faces = new FaceIndex(city);
  const culled = new CulledCity(city);
  const solver = await zBuffer({ threads: 1 }).prepare(city);
  const cameras = camerasIn(city, Number(options.views));
  const matrices = cameras.map(({ camera }) => multiply(camera.projection, camera.view));
  for (let i = 0; i < WARM_UP_FRAMES; i++) culled.frame(matrices[i % matrices.length]);

  const views: Measures[] = [];
  for (const [i, { altitude, camera }] of cameras.entries()) {
    culled.buffer.begin(matrices[i]);
    const inFrustum = culled.ask();
    const frameMs = medianMs(Number(options.frames), () => culled.frame(matrices[i]));
    const queriesMs = medianMs(Number(options.frames), () => culled.ask());
    const kept = culled.ask();
    const shown = await shownBy(solver, faces, camera);
    const shownButCulled = shown.filter((instance) => !culled.visible[instance]).length;
    const counts = { shown: shown.length, hidden: inFrustum - shown.length, culled: inFrustum - kept - shownButCulled };
    views.push({ altitude, frameMs, queriesMs, shownButCulled, ...counts });
  }
  solver.dispose();

  const altitudes = [...new Set(views.map(({ altitude }) => altitude))];
  const rows = altitudes.map((each) => [
    `eye at ${each} m`,
    summaryOf(views.filter(({ altitude }) => altitude === each)),
  ]);
  console.log(`\n${city.instances.length} boxes, each an occluder and a query, at ${SIZE.width}×${SIZE.height}`);
  console.log(`Shown and hidden are of those in the frustum, by the Z-buffer at ${SCREEN.width}×${SCREEN.height}`);
  console.table(Object.fromEntries([...rows, ['all', summaryOf(views)]]));
  console.log(`Bytes allocated per frame: ${bytesPerFrame(() => culled.frame(matrices[0]))}`);
}

export function addOcclusionCommand(program: Command): void {
  program
    .command('occlusion')
    .description('time occlusion culling in the city, and count what it misses')
    .option('--frames <count>', 'timed frames of each view', '21')
    .option('--views <count>', 'half in the streets, and half above them', '200')
    .action(occlusion);
}
