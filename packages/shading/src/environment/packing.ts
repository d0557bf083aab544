// Grey vectors as text. Each is a step in the logarithm from the last, so that smooth light compresses well.

const STEPS_IN_A_STOP = 512;
const DARKEST = 2 ** -8;

export function packGrey(nodes: Float32Array): string {
  const codes = Array.from({ length: nodes.length / 4 }, (_, i) =>
    Math.round(STEPS_IN_A_STOP * Math.log2(Math.max(nodes[4 * i], DARKEST))),
  );
  return codes.map((code, i) => code - (codes[i - 1] ?? 0)).join();
}

export function unpackGrey(text: string): Float32Array {
  const steps = JSON.parse(`[${text}]`) as number[];
  const nodes = new Float32Array(4 * steps.length);
  for (let i = 0, code = 0; i < steps.length; i++) {
    nodes[4 * i] =
      nodes[4 * i + 1] =
      nodes[4 * i + 2] =
      nodes[4 * i + 3] =
        Math.exp(((code += steps[i]) * Math.LN2) / STEPS_IN_A_STOP);
  }
  return nodes;
}
