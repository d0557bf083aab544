const PIECE_BYTES = 2 ** 20;
/** Deflate expands at most about a thousandfold, and a browser inflates all of what it is given at once. */
const BROWSER_INPUT_BYTES = 2 ** 15;

/** Inflates a zlib stream piece by piece, with the platform's own zlib. In Node that runs on other threads. */
export async function* inflate(input: readonly Uint8Array[]): AsyncGenerator<Uint8Array> {
  // Node has the web's streams too, but they start slowly and give small pieces.
  const zlib = globalThis.process?.getBuiltinModule?.('node:zlib');
  const packed = new Uint8Array(input.reduce((sum, { length }) => sum + length, 0));
  input.reduce((at, piece) => (packed.set(piece, at), at + piece.length), 0);
  if (zlib)
    return yield* zlib.createInflate({ chunkSize: PIECE_BYTES, highWaterMark: 2 * PIECE_BYTES } as object).end(packed);

  let at = 0;
  const source = new ReadableStream<BufferSource>({
    pull: (stream) =>
      at < packed.length ? stream.enqueue(packed.subarray(at, (at += BROWSER_INPUT_BYTES))) : stream.close(),
  });
  const reader = source.pipeThrough(new DecompressionStream('deflate')).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}
