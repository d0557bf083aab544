import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { Device } from '../src';

const section = (id, bytes) => [id, bytes.length, ...bytes];
const name = (text) => [text.length, ...Buffer.from(text)];

/**
 * `mark(thread, address, trapping, endless)` stores 1 at address + thread, or traps if thread equals `trapping`. It has
 * more to do if the thread is `endless` or above.
 */
function assemble() {
  const body = [
    0,
    ...[0x20, 0, 0x20, 2, 0x46, 0x04, 0x40, 0x00, 0x0b],
    ...[0x20, 0, 0x20, 1, 0x6a, 0x41, 1, 0x3a, 0, 0],
    ...[0x20, 0, 0x20, 3, 0x4f],
    0x0b,
  ];
  return Buffer.from([
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [1, 0x60, 4, 0x7f, 0x7f, 0x7f, 0x7f, 1, 0x7f]),
    ...section(2, [1, ...name('env'), ...name('memory'), 2, 1, 0, 0x80, 0x80, 4]),
    ...section(3, [1, 0]),
    ...section(7, [1, ...name('mark'), 0, 0]),
    ...section(10, [1, body.length, ...body]),
  ]).toString('base64');
}

function mark(device, { address = 64, trapping = -1, endless = -1, signal } = {}) {
  return device.run(device.kernel(assemble()), 'mark', [address, trapping, endless], signal);
}

async function started(threads) {
  const device = new Device({ threads });
  device.startWorkers();
  await device.workersStarted();
  return device;
}

test.each([1, 4])('%i threads each run, in memory that grew after they started', async (threads) => {
  const device = await started(threads);
  device.heap.allocate(1 << 20);
  const address = device.heap.allocate(5);
  expect(await mark(device, { address })).toBe(threads);
  expect([...new Uint8Array(device.heap.buffer, address, 5)]).toEqual([0, 1, 2, 3, 4].map((i) => Number(i < threads)));
  device.dispose();
});

test('long work starts the workers, which join it as they come up', async () => {
  const device = new Device({ threads: 3 });
  const marks = new Uint8Array(device.heap.buffer, device.heap.allocate(3), 3);
  const signal = {
    throwIfAborted() {
      if (marks.every(Boolean)) throw new Error('all have joined');
    },
  };
  await expect(mark(device, { address: marks.byteOffset, endless: 0, signal })).rejects.toThrow('all have joined');
  device.dispose();
});

test.each([
  [1, 0],
  [2, 0],
  [2, 1],
])(
  'a signal stops endless work on %i threads, from thread %i on, and the device stays usable',
  async (threads, endless) => {
    const device = await started(threads);
    await expect(mark(device, { endless, signal: AbortSignal.timeout(30) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    expect(await mark(device)).toBe(threads);
    const run = mark(device, { endless });
    setTimeout(() => device.dispose());
    await expect(run).rejects.toMatchObject({ code: 'disposed' });
  },
);

test('runs may overlap', async () => {
  const device = await started(2);
  await Promise.all([64, 68].map((address) => mark(device, { address })));
  expect(new Uint8Array(device.heap.buffer, 64, 6).join('')).toBe('110011');
  device.dispose();
});

test('devices of no chosen size share the processors, and pass on their workers', async () => {
  const devices = await Promise.all(Array.from({ length: 50 }, () => started(undefined)));
  const threads = await Promise.all(devices.map((device) => mark(device)));
  expect(threads.reduce((sum, count) => sum + count - 1, 0)).toBe(availableParallelism() - 1);

  const last = devices.pop();
  await new Promise((resolve) => setTimeout(resolve, 600));
  last.startWorkers();
  await last.workersStarted();
  expect(await mark(last)).toBe(last.threads);
  for (const device of [...devices, last]) device.dispose();
});

test('a worker that dies is an error, then and afterwards, never a hang', async () => {
  const device = await started(3);
  await expect(mark(device, { trapping: 2 })).rejects.toMatchObject({
    code: 'worker-failed',
    message: expect.stringContaining('unreachable'),
  });
  await expect(mark(device)).rejects.toMatchObject({ code: 'worker-failed' });
  device.dispose();
});

test('an array is in the heap once, until its last user releases it', () => {
  const device = new Device({ threads: 2 });
  const array = Float32Array.of(1, 2, 3);
  const address = device.retain(array);
  expect(device.retain(array)).toBe(address);
  const inHeap = new Float32Array(device.heap.buffer, address + 4, 2);
  device.heap.free(device.heap.allocate(1 << 20));
  expect(device.retain(inHeap)).toBe(address + 4);
  device.release(inHeap);
  device.release(array);
  expect([device.heap.usedBytes, ...inHeap]).toEqual([64, 2, 3]);
  device.release(array);
  expect(device.heap.usedBytes).toBe(0);
});
