import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Heap } from '../src';

test('blocks are aligned, start as zeros, never overlap, and merge when they are freed', () => {
  const command = fc.tuple(fc.constantFrom('allocate', 'allocate', 'free', 'shrink'), fc.nat(3000));
  fc.assert(
    fc.property(fc.array(command, { minLength: 40, maxLength: 120 }), (commands) => {
      const heap = new Heap(false);
      const blocks = [];
      const bytesOf = ({ address, bytes }) => new Uint8Array(heap.buffer, address, bytes);
      commands.forEach(([verb, number], step) => {
        const index = number % blocks.length;
        if (verb === 'allocate') {
          const block = { address: heap.allocate(number), bytes: number, mark: step + 1 };
          expect([block.address % 64, bytesOf(block).some(Boolean)]).toEqual([0, false]);
          bytesOf(block).fill(block.mark);
          blocks.push(block);
        } else if (blocks.length && verb === 'free') heap.free(blocks.splice(index, 1)[0].address);
        else if (blocks.length) heap.shrink(blocks[index].address, (blocks[index].bytes >>= 1));
      });
      for (const block of blocks) {
        expect(bytesOf(block).every((byte) => byte === block.mark)).toBe(true);
        heap.free(block.address);
      }
      expect([heap.usedBytes, heap.allocate(1 << 20)]).toEqual([0, 64]);
    }),
    { numRuns: 30 },
  );
});

test('a gap is used again, and a block is freed only once', () => {
  const heap = new Heap(false);
  const [first, second] = [100, 100, 100].map((bytes) => heap.allocate(bytes));
  heap.free(second);
  heap.free(first);
  expect(() => heap.free(second)).toThrow(RangeError);
  expect(heap.allocate(256)).toBe(first);
});

test('an allocation past 4 GiB is refused, and the heap stays usable', () => {
  const heap = new Heap(false);
  expect(() => heap.allocate(2 ** 32)).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
  expect([heap.allocate(1), heap.allocate(1)]).toEqual([64, 128]);
});
