import { useSoftwareVulkan } from '@zb/config/chromium';
import { afterEach, expect, test, vi } from 'vitest';
import { zb } from './run';

useSoftwareVulkan();
afterEach(() => vi.unstubAllEnvs());

const TRIANGLE = { 't.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' };
const SMALL = '--size 64x48';
const SOFTWARE = /swiftshader.*software/is;

const agreeing = (ours, theirs) => ours.filter((z, i) => Math.abs(z - theirs[i]) <= 1e-4 * z).length / ours.length;

test("render gives the ray caster's depth, and says that the adapter is software", () => {
  const [ours, exact] = ['webgpu', 'raycast'].map((method) =>
    zb(`render scene:piercing ${SMALL} --method ${method} --depth d.npy --json`),
  );
  expect(JSON.parse(ours.stdout)).toMatchObject({ method: 'webgpu', warnings: [expect.stringMatching(SOFTWARE)] });
  expect(agreeing(ours.npy('d.npy').data, exact.npy('d.npy').data)).toBeGreaterThan(0.995);
});

test('render draws many views, with a capped section', () => {
  const line = `render scene:convex ${SMALL} --turntable 2 --section 0,1,0,0 -o {view}.png --depth {view}.npy`;
  const [ours, theirs] = [zb(`${line} --method webgpu`), zb(line)];
  expect([ours.status, ours.written]).toEqual([0, theirs.written]);
  const maps = ours.written.filter((name) => name.endsWith('.npy'));
  expect(maps).toHaveLength(2);
  for (const name of maps) expect(agreeing(ours.npy(name).data, theirs.npy(name).data)).toBeGreaterThan(0.98);
});

test('batch draws with it', () => {
  const { status, stderr, png } = zb(`batch t.obj --out out ${SMALL} --threads 1 --method webgpu`, TRIANGLE);
  expect([status, stderr]).toEqual([0, expect.stringMatching(SOFTWARE)]);
  expect(png('out/t.obj.png').data.some(Boolean)).toBe(true);
});

test('compare includes it by default, and names the adapter', () => {
  const { methods, adapter } = JSON.parse(zb(`compare scene:cycle ${SMALL} --frames 1 --json`).stdout);
  expect(methods.at(-1)).toMatchObject({ name: 'webgpu', status: 'ok', tunes: 'zbuffer-reference' });
  expect(adapter).toEqual({ name: expect.stringMatching(/swiftshader/i), isSoftware: true });

  const { stdout, read } = zb(`compare scene:cycle ${SMALL} --frames 1 --methods webgpu --report r.html`);
  for (const text of [stdout, read('r.html').toString()]) expect(text).toMatch(SOFTWARE);
});

test('with no adapter, compare leaves it out, and whatever names it fails', () => {
  vi.stubEnv('VK_ICD_FILENAMES', '/dev/null');
  const { stdout, stderr } = zb(`compare scene:cycle ${SMALL} --frames 1 --methods all --json`);
  expect(stderr).toMatch(/Leaving out webgpu.*no adapter/);
  expect(JSON.parse(stdout).adapter).toBeNull();
  expect(stdout).not.toContain('webgpu');

  for (const line of [
    'compare t.obj --methods all,webgpu',
    'render t.obj --method webgpu',
    'batch t.obj --out out --method webgpu',
  ]) {
    const error = expect.stringMatching(/^zb: WebGPU found no adapter\. Install/m);
    expect(zb(line, TRIANGLE)).toMatchObject({ status: 1, stderr: error, written: [] });
  }
});
