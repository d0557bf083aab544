import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { encodePng } from '@zb/io';
import { readEnvironmentFile, readModelFile } from '@zb/io/node';
import { createRenderer } from '@zb/render';
import { plainCamera } from './likeness';
import { interleave, timed } from './statistics';
import { startThree } from './three';

export interface ThumbnailRace {
  /** Whole processes. */
  readonly zbMs: number;
  /** Under the same light as three.js. */
  readonly zbLitMs: number;
  readonly threeMs: number;
  readonly poppyglMs: number;
  readonly zbPeakBytes: number;
  /** A further frame, with four samples a pixel in both. Only zb's includes a PNG. */
  readonly zbFrameMs: number;
  readonly threeFrameMs: number;
}

const SIZE = 1024;
const REPORT_PEAK = `--import=data:text/javascript,import {isMainThread} from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.log(1024 * process.resourceUsage().maxRSS))`;

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const node = (...args: string[]): Promise<{ stdout: string }> => promisify(execFile)(process.execPath, args);

/** Times a GLB file's way to a PNG. zb and three.js are lit by `environment`, if given; all else is each tool's default. */
export async function raceThumbnail(model: string, runs: number, environment?: string): Promise<ThumbnailRace> {
  const renderer = createRenderer((await readModelFile(model)).scene);
  const look = {
    environment: environment ? await readEnvironmentFile(environment) : undefined,
    outputs: ['color'],
  } as const;
  const settings = {
    size: SIZE,
    antialias: true,
    environment,
    camera: plainCamera((await renderer.render(look)).view.camera),
  };
  // zb's camera rocks by a degree, so that it can keep nothing that depends on the view.
  let views = 0;
  const drawFrame = async (): Promise<Uint8Array> =>
    encodePng((await renderer.render({ ...look, camera: { azimuth: 34.5 + (views++ % 2) } })).color);

  const three = await startThree();
  await three.show(model, settings);
  if ((await three.samples()) !== 4) throw new Error('The browser does not anti-alias with four samples.');
  const [zbFrameMs, threeFrameMs] = await interleave(3 * runs, () => timed(drawFrame), three.timeFrame);
  await three.close();
  renderer.dispose();

  const folder = await mkdtemp(join(tmpdir(), 'zb-bench-'));
  const output = join(folder, 'thumbnail.png');
  const zb = [beside('../../../apps/cli/bin/zb.cjs'), 'render', model, '-o', output];
  const [zbMs, zbLitMs, threeMs, poppyglMs] = await interleave(
    { timed: runs, warmUp: 1 },
    () => timed(() => node(...zb)),
    () => timed(() => node(...zb, '--environment', environment ?? 'studio')),
    () => timed(() => node(beside('programs/three-thumbnail.js'), model, output, JSON.stringify(settings))),
    () => timed(() => node(beside('programs/poppygl-thumbnail.js'), model, output)),
  );
  let zbPeakBytes = 0;
  for (let run = 0; run < runs; run++) zbPeakBytes = Math.max(zbPeakBytes, +(await node(REPORT_PEAK, ...zb)).stdout);
  await rm(folder, { recursive: true });
  return { zbMs, zbLitMs, threeMs, poppyglMs, zbPeakBytes, zbFrameMs, threeFrameMs };
}
