// The scenes of the golden pictures, built with the `geometry` and `math` that are given.

export function goldenScenes({ box, builtInScene, createScene, sphere, torus }, { translation }) {
  const image = (texel) => ({
    width: 16,
    height: 16,
    data: Uint8Array.from({ length: 1024 }, (_, i) => texel((i >> 2) % 16, i >> 6)[i % 4]),
  });
  const tiles = image((x, y) => (((x >> 2) + (y >> 2)) % 2 ? [230, 80, 30, 255] : [20, 16 * x, 240, 255]));
  const lattice = image((x, y) => [40, 180, 60, x % 8 < 3 || y % 8 < 3 ? 255 : 0]);
  const sheet = {
    positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
    indices: [0, 1, 2, 0, 2, 3],
    uvs: [[0, 1, 1, 1, 1, 0, 0, 0]],
  };
  const ball = { mesh: sphere(0.7), material: { color: [0.8, 0.6, 0.1] }, transform: translation([0, 0, -1]) };
  const pane = (z, color) => ({
    mesh: sheet,
    transform: translation([z, 0, z]),
    material: { color, alpha: 0.4, alphaMode: 'blend' },
  });
  const { positions, indices } = torus(1, 0.4, 12, 6);
  const colors = positions.map((value) => Math.min(Math.abs(value), 1));
  const mask = {
    width: 96,
    height: 96,
    data: Uint8Array.from({ length: 96 * 96 }, (_, i) => Math.hypot((i % 96) - 48, i / 96 - 48) < 30),
  };
  const edges = Array.from(indices).filter((_, i) => i % 3 < 2);
  return {
    demo: [builtInScene('demo')],
    textured: [createScene([{ mesh: sheet, material: { colorMap: { image: tiles } } }, ball])],
    blended: [createScene([ball, pane(0, [1, 0, 0]), pane(0.4, [0, 0.3, 1])])],
    'cut-out': [createScene([ball, { mesh: sheet, material: { colorMap: { image: lattice }, alphaMode: 'mask' } }])],
    lines: [createScene([{ mesh: box() }, { mesh: { positions, colors, lines: edges } }])],
    points: [
      createScene([{ mesh: box() }, { mesh: { positions, colors, points: [...Array(positions.length / 3).keys()] } }]),
    ],
    section: [builtInScene('demo'), { section: [0, 0, 1, 0] }],
    mask: [builtInScene('demo'), { mask, background: [20, 20, 40, 255] }],
  };
}
