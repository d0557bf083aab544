import type { Part, Scene } from '@zb/geometry';
import { eachInSteps, mapInSteps, runSteps, someInSteps, type Steps } from '@zb/geometry/internal';
import { assembleMesh, gather } from '../assemble';
import { finiteNormals, flippedUvs } from '../attributes';
import { guessWhite, linearColors } from '../colors';
import { refuseImpostor } from '../impostors';
import { sceneOfParts } from '../objects';
import type { SideFiles } from '../side-files';
import type { Source } from '../source';
import { TextScanner } from '../text-scanner';
import type { TextureLoader } from '../textures/loader';
import { VertexTable } from '../vertex-table';
import type { ObjContents } from './contents';
import { ObjParser } from './parser';

export async function readObj(source: Source, textures: TextureLoader, files: SideFiles): Promise<Scene> {
  refuseImpostor(source);
  const text = await runSteps(TextScanner.open(source, { continuesLines: true }), source.signal);
  const contents = await runSteps(new ObjParser(text).parse(), source.signal);
  const { positions, colors, corners, cornerNormals, cornerUvs, runs, libraries } = contents;
  if (cornerNormals.length > 0) cornerNormals.padTo(corners.length);
  if (cornerUvs.length > 0) cornerUvs.padTo(corners.length);
  if (colors.count > 0) colors.padTo(positions.count);
  const onlyVertices = runs.length === 0 && positions.count > 0 && !contents.freeForm;
  const parts = await runSteps((onlyVertices ? pointCloud : partsOf)(source, contents), source.signal);
  const used = new Map<string | undefined, string | undefined>();
  await runSteps(
    eachInSteps(runs, ({ material }) => used.set(material?.key, material?.text)),
    source.signal,
  );
  if (libraries.size === 0 && ![...used.keys()].some(Boolean)) return sceneOfParts(source, parts);

  const { readMaterials } = await import('../mtl/read');
  const materials = await readMaterials(source, libraries, used, textures, files);
  const dressed = mapInSteps(parts, ({ name, mesh }, i) => {
    const { material, hasColorImage } = materials.get(runs[i]?.material?.key) ?? {};
    // Scans that hold both have the same colours in each, so the two are not multiplied.
    return { name, mesh: hasColorImage && mesh.uvs ? { ...mesh, colors: undefined } : mesh, material };
  });
  return sceneOfParts(source, await runSteps(dressed, source.signal));
}

function* pointCloud(source: Source, { positions, normals, colors }: ObjContents): Steps<Part[]> {
  const mesh = yield* assembleMesh(source, {
    positions: positions.view(),
    // Scanners write a normal for each point, in the same order.
    normals: normals.count === positions.count + 1 ? yield* finiteNormals(normals.view().subarray(3)) : undefined,
    colors: yield* linearColors(colors.view()),
    corners: new Uint32Array(),
    sizes: new Uint32Array(),
  });
  return [{ name: source.stem, mesh }];
}

/** A part for each run, holding only the vertices that it uses. */
function* partsOf(source: Source, contents: ObjContents): Steps<Part[]> {
  const positions = contents.positions.view();
  const normals = yield* finiteNormals(contents.normals.view());
  const colors = contents.colors.view();
  const uvs = contents.uvs.view();
  const white = yield* guessWhite(colors);
  const table = new VertexTable(contents.positions.count);

  const parts: Part[] = [];
  for (const [i, { name, start }] of contents.runs.entries()) {
    const end = contents.runs[i + 1]?.start ?? contents.mark();
    yield* table.clear();
    const corners = yield* table.renumber(
      contents.corners.view(start.corners, end.corners),
      contents.cornerNormals.length > 0 ? contents.cornerNormals.view(start.corners, end.corners) : undefined,
      contents.cornerUvs.length > 0 ? contents.cornerUvs.view(start.corners, end.corners) : undefined,
    );
    const lines = yield* table.renumber(contents.lines.view(start.lines, end.lines));
    const points = yield* table.renumber(contents.points.view(start.points, end.points));

    yield;

    const usedPositions = table.positions.view();
    const usedNormals = table.normals.view();
    const length = 3 * usedPositions.length;
    const hasNormals = normals.length > 3 && (yield* someInSteps(usedNormals, Boolean));
    const usedUvs = table.uvs.view();
    const mesh = yield* assembleMesh(source, {
      positions: yield* gather(positions, usedPositions, new Float64Array(length)),
      normals: hasNormals ? yield* gather(normals, usedNormals, new Float32Array(length)) : undefined,
      colors:
        colors.length > 0
          ? yield* linearColors(yield* gather(colors, usedPositions, new Float64Array(length)), white)
          : undefined,
      uvs: uvs.length > 3 && (yield* someInSteps(usedUvs, Boolean)) ? yield* flippedUvs(uvs, usedUvs) : undefined,
      corners,
      sizes: contents.sizes.view(start.sizes, end.sizes),
      lines,
      points,
    });
    parts.push({ name, mesh });
    yield;
  }
  return parts;
}
