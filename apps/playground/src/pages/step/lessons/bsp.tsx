import type { VNode } from 'preact';
import { Panel } from '../../../ui/page';
import { faintShapes, reached, shape, written, type Lesson } from '../lesson';
import type { Moment, StepOf } from '../moment';
import { painted } from './sorted-list';

/** In the units of a node's radius. */
const COLUMN = 1.7;
const LEVEL = 2.9;

/** A larger tree is shown from an ancestor of the current node, this many levels deep. */
const WHOLE_TREE = 31;
const LEVELS_SHOWN = 4;

type Node = StepOf<'bsp-node'>;

function tree(moment: Moment): VNode {
  const nodes = new Map(moment.all('bsp-node').map((node) => [node.node, node]));
  if (!nodes.size) return <p class="aside">Empty.</p>;
  const current = (moment.last('bsp-walk') ?? moment.last('bsp-node'))?.node ?? 0;
  const done = moment.paintedNodes;
  const parentOf = (child: number): number =>
    [...nodes.values()].find(({ front, back }) => front === child || back === child)?.node ?? 0;
  const isWhole = nodes.size <= WHOLE_TREE;

  // In order: the back subtree, the node, the front subtree.
  const places = new Map<number | null, { node: Node; x: number; y: number }>();
  const lay = (index: number | null, level: number): void => {
    const node = nodes.get(index ?? -1);
    if (!node || (!isWhole && level === LEVELS_SHOWN)) return;
    lay(node.back, level + 1);
    places.set(index, { node, x: COLUMN * places.size, y: LEVEL * level });
    lay(node.front, level + 1);
  };
  lay(isWhole ? 0 : parentOf(parentOf(current)), 0);

  const laid = [...places.values()];
  const [width, height] = [COLUMN * (laid.length - 1) + 3, Math.max(...laid.map(({ y }) => y)) + 3];
  return (
    <>
      <svg
        class="tree"
        viewBox={`-1.5 -1.5 ${width} ${height}`}
        style={{ maxHeight: `${Math.min(0.85 * height, 19)}rem` }}
        role="img"
        aria-label="The tree"
      >
        {laid.flatMap(({ node, x, y }) =>
          [places.get(node.back), places.get(node.front)].map(
            (child) => child && <line x1={x} y1={y} x2={child.x} y2={child.y} />,
          ),
        )}
        {laid.map(({ node: { node, polygons }, x, y }) => {
          const color = polygons.length ? moment.recording.faces[polygons[0].id].color : '#c9cfda';
          return (
            <g class={node === current ? 'current' : undefined}>
              <circle
                cx={x}
                cy={y}
                r={1}
                style={done.has(node) ? { fill: color } : { stroke: node === current ? undefined : color }}
              />
              <text class={done.has(node) ? 'on-color' : undefined} x={x} y={y}>
                {node}
              </text>
            </g>
          );
        })}
      </svg>
      <p class="aside">
        Behind a node’s plane is to the left, and in front to the right. Filled nodes are painted.
        {!isWhole && ` These are ${laid.length} of ${nodes.size} nodes.`}
      </p>
    </>
  );
}

function describe({ node, auxiliary, polygons }: Node): string {
  if (auxiliary && !polygons.length) return `Node ${node} is a plane that only divides the scene.`;
  const faces = polygons.slice(0, 4).map(({ id, cuts }) => `${cuts.length ? 'a piece of ' : ''}face ${id}`);
  return `The plane of node ${node} holds ${faces.join(', ')}${polygons.length > faces.length ? ' and more' : ''}.`;
}

export const bsp: Lesson = {
  code: `project each polygon
take the tree, built once for every eye
walk(node):
  walk(the side away from the eye)
  paint the node’s own polygons
  walk(the eye’s side)`,
  narrate: {
    polygon: (step) => [1, reached(step)],
    'bsp-node': (step) => [2, describe(step)],
    'bsp-walk': ({ node, eye, stage }) => {
      if (stage === 'own') return [5, `All that is beyond node ${node} is painted, so its turn has come.`];
      if (stage === 'near') return [6, `Node ${node} is painted. What is on the eye’s side of it comes last.`];
      return [
        4,
        `The eye is ${eye === 'front' ? 'in front of' : 'behind'} node ${node}, so the other side comes first.`,
      ];
    },
    paint: (step) => [5, painted(step)],
    write: (step) => [5, written(step)],
  },
  marks(moment) {
    const polygons = moment.all('polygon');
    const index = (moment.now('bsp-walk') ?? moment.now('bsp-node'))?.node;
    const own = moment.all('bsp-node').find(({ node }) => node === index)?.polygons ?? [];
    return [
      faintShapes(polygons),
      polygons
        .filter(({ id }) => own.some((polygon) => polygon.id === id))
        .map(({ outline }) => shape(outline, 'rival')),
      shape((moment.now('polygon') ?? moment.all('paint', 'bsp-walk').at(-1))?.outline),
    ];
  },
  structures: (moment) => <Panel title="BSP tree">{tree(moment)}</Panel>,
};
