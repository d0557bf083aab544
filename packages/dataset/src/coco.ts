import type { PixelMap } from '@zb/geometry';
import { visibleObjects } from '@zb/shading';
import { annotatedIn, classOf, joinBytes, JsonLines, type SceneRendering } from './rendering';

/** COCO's instance annotations: a box and a run-length mask for what shows of each object. */
export class CocoAnnotations {
  private readonly images = new JsonLines();
  private readonly annotations = new JsonLines();
  private readonly categories = new Map<number, string>();

  add(rendering: SceneRendering<'objects'>, image: { readonly id: number; readonly fileName: string }): void {
    const { scene, objects } = rendering;
    const { width, height } = objects;
    this.images.add({ id: image.id, file_name: image.fileName, width, height });
    const seen = visibleObjects(objects, scene.objects.length);
    const changes = changesOf(objects, scene.objects.length);
    for (const id of annotatedIn(rendering)) {
      const [category, { name, model = name }, { pixels, box }] = [
        classOf(scene, id),
        scene.objects[id - 1],
        seen[id - 1],
      ];
      if (!this.categories.has(category)) this.categories.set(category, model);
      if (!pixels) continue;
      this.annotations.add({
        id: this.annotations.pieces.length + 1,
        image_id: image.id,
        category_id: category,
        object_id: id,
        iscrowd: 0,
        area: pixels,
        bbox: box,
        segmentation: { size: [height, width], counts: packRuns(changes[id], width * height) },
      });
    }
  }

  /** A JSON file. */
  encode(): Uint8Array {
    const categories = [...this.categories].sort(([a], [b]) => a - b).map(([id, name]) => ({ id, name }));
    return joinBytes([
      `{"info": {}, "licenses": [], "categories": ${JSON.stringify(categories)},\n"images": [`,
      ...this.images.pieces,
      '],\n"annotations": [',
      ...this.annotations.pieces,
      ']}\n',
    ]);
  }
}

/** For each id, where its runs start and end, counting down each column in turn. */
function changesOf({ width, height, data }: PixelMap<Uint32Array>, count: number): number[][] {
  const changes = Array.from({ length: count + 1 }, (): number[] => []);
  for (let x = 0, at = 0, last = 0; x < width; x++) {
    for (let y = 0; y < height; y++, at++) {
      const id = data[y * width + x];
      if (id === last) continue;
      changes[last].push(at);
      changes[(last = id)].push(at);
    }
  }
  return changes;
}

/** Each run, less the one two before it, as a signed number in groups of five bits, which are written from "0" on. */
function packRuns(changes: readonly number[], pixels: number): string {
  const runs = [...changes, pixels].map((at, i) => at - (changes[i - 1] ?? 0));
  const characters: string[] = [];
  runs.forEach((run, i) => {
    let rest = i > 2 ? run - runs[i - 2] : run;
    for (let isLast = false; !isLast;) {
      const group = rest & 31;
      rest >>= 5;
      isLast = rest === (group & 16 ? -1 : 0);
      characters.push(String.fromCharCode(48 + group + (isLast ? 0 : 32)));
    }
  });
  return characters.join('');
}
