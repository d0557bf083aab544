import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encode } from 'fast-png';
import { onTestFinished, vi } from 'vitest';

export const ZB = fileURLToPath(new URL('../bin/zb.cjs', import.meta.url));

export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 25 });

/** A tetrahedron, different for each height. */
export const tetrahedron = (height) =>
  `v 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 ${height} 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n`;

/** A PNG of one pixel. */
export const swatch = (...rgb) => Buffer.from(encode({ width: 1, height: 1, channels: 3, data: Uint8Array.from(rgb) }));

/** The OBJ and MTL files of a triangle with a texture. */
export const textured = (stem, texture) => ({
  [`${stem}.obj`]: `mtllib ${basename(stem)}.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n`,
  [`${stem}.mtl`]: `newmtl skin\nKd 1 1 1\nmap_Kd ${texture}\n`,
});

/** A folder that lasts for a test, in which zb can run more than once, and in the background. */
export function project(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'zb-cli-')));
  onTestFinished(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name));
  const write = (name, contents) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), contents);
  };
  for (const [name, contents] of Object.entries(files)) write(name, contents);

  function start(line, env = {}) {
    const child = spawn(process.execPath, [ZB, ...line.split(' ')], { cwd: folder, env: { ...process.env, ...env } });
    const text = { stdout: '', stderr: '' };
    for (const name of Object.keys(text)) child[name].on('data', (piece) => (text[name] += piece));
    const ended = once(child, 'close').then(([status]) => ({ status, ...text }));
    const kill = (signal) => child.kill(signal) && ended;
    onTestFinished(async () => void (await kill('SIGKILL')));
    return { pid: child.pid, ended, kill, says: (pattern) => until(() => pattern.test(text.stderr)) };
  }

  return {
    path,
    read,
    write,
    start,
    zb: (line, env = {}) => start(line, env).ended,
    json: (name) => JSON.parse(String(read(name))),
    records: (out = 'out') =>
      String(read(`${out}/zb-batch.jsonl`))
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    /** The files below a folder, hidden ones too. */
    list: (name) =>
      readdirSync(path(name), { recursive: true, withFileTypes: true })
        .filter((entry) => !entry.isDirectory())
        .map((entry) => relative(path(name), join(entry.parentPath, entry.name)))
        .sort(),
  };
}
