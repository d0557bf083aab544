// Before version 6 there are only models, which hold all else. Babylon rewrites them as objects, a few at a time.

import { eachInSteps, fillInSteps, type Steps } from '@zb/geometry/internal';
import { isLegacyDocument, upgradeLegacyDocument, type FBXDocument, type FBXNode } from '@zb/vendor/fbx';
import { record, textAt } from './records';

const MODELS_PER_STEP = 64;
const INDEX_LISTS = ['PolygonVertexIndex', 'TextureUVVerticeIndex', 'Materials', 'Indexes'];

export function* upgraded(document: FBXDocument): Steps<FBXDocument> {
  if (!isLegacyDocument(document)) return document;
  const sections = document.nodes.filter(({ name }) => name !== 'Model');
  const header = sections.filter(({ name }) => name === 'FBXHeaderExtension');
  const takes = sections.find(({ name }) => name === 'Takes')?.children ?? [];
  const resting = yield* restingPoses(takes);
  const models = document.nodes.filter(({ name }) => name === 'Model');
  const [objects, connections, moving]: FBXNode[][] = [[], [], []];
  let { version } = document;
  for (let start = 0; start < models.length; start += MODELS_PER_STEP, yield) {
    const some = models.slice(start, start + MODELS_PER_STEP);
    for (const model of some) yield* narrowIndices(model);
    const take = record(
      'Take',
      [],
      some.flatMap((model) => resting.get(textAt(model, 0)) ?? []),
    );
    const result = upgradeLegacyDocument({ version, nodes: [...header, ...some, record('Takes', [], [take])] });
    const listed = (name: string): FBXNode[] => result.nodes.find((node) => node.name === name)?.children ?? [];
    // The names that it gives to materials and deformers differ only within one step.
    const made = new Set(listed('Objects').flatMap((node) => (node.name === 'Model' ? [] : textAt(node, 0))));
    const rename = ({ properties }: FBXNode, at: number): void => {
      const { value } = properties[at];
      if (start > 0 && typeof value === 'string' && made.has(value)) properties[at].value = `${value}\0${start}`;
    };
    yield* eachInSteps(listed('Objects'), (node) => (rename(node, 0), objects.push(node)));
    yield* eachInSteps(listed('Connections'), (node) => (rename(node, 1), rename(node, 2), connections.push(node)));
    // Keys that the models hold themselves make a take of their own.
    moving.push(...(listed('Takes')[1]?.children ?? []));
    version = result.version;
  }
  const rewritten = [
    record('Objects', [], objects),
    record('Connections', [], connections),
    record('Takes', [], [...takes, record('Take', ['(internal)'], moving)]),
  ];
  return { version, nodes: [...rewritten, ...sections] };
}

/** By name, the first entry of a take that has a model's transform. */
function* restingPoses(takes: readonly FBXNode[]): Steps<Map<string | undefined, FBXNode>> {
  const poses = new Map<string | undefined, FBXNode>();
  for (const take of takes) {
    yield* eachInSteps(take.name === 'Take' ? take.children : [], (model) => {
      const isPlaced = model.children.some((each) => each.name === 'Channel' && textAt(each, 0) === 'Transform');
      if (model.name === 'Model' && isPlaced && !poses.has(textAt(model, 0))) poses.set(textAt(model, 0), model);
    });
  }
  return poses;
}

/** Text gives floats, which Babylon is slow to convert. */
function* narrowIndices({ children }: FBXNode): Steps {
  for (const node of children) {
    if (node.children.length > 0) yield* narrowIndices(node);
    const values = node.properties[0]?.value;
    if (!(values instanceof Float64Array && INDEX_LISTS.includes(node.name))) continue;
    node.properties = [{ type: 'int32[]', value: yield* fillInSteps(new Int32Array(values.length), (i) => values[i]) }];
  }
}
