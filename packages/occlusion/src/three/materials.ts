// What a material allows. Where the picture may depend on something that cannot be seen from here, the answer is no.

import { EqualDepth, LessDepth, LessEqualDepth, Material, NeverDepth, NoBlending, NormalBlending } from 'three';

const KEEP_THE_NEARER: readonly number[] = [LessEqualDepth, LessDepth, EqualDepth, NeverDepth];

/** What only some kinds of material have. */
interface AnyMaterial extends Material {
  readonly isShaderMaterial?: boolean;
  readonly wireframe?: boolean;
  readonly transmission?: number;
  readonly displacementMap?: unknown;
  readonly positionNode?: unknown;
  readonly vertexNode?: unknown;
  readonly geometryNode?: unknown;
  readonly depthNode?: unknown;
  readonly fragmentNode?: unknown;
  readonly colorNode?: unknown;
  readonly outputNode?: unknown;
  readonly maskNode?: unknown;
  readonly opacityNode?: unknown;
  readonly alphaTestNode?: unknown;
  readonly transmissionNode?: unknown;
  readonly backdropNode?: unknown;
}

/** It is drawn after all that is opaque. */
export function isDrawnLate(m: AnyMaterial): boolean {
  return Boolean(m.transparent || m.transmission || m.transmissionNode || m.backdropNode);
}

/** It may replace a depth with a farther one. WebGL writes no depth without the test; WebGPU does. */
export function mayOverwriteDepth(m: Material, writesUntested: boolean): boolean {
  return m.visible && m.depthWrite && (m.depthTest ? !KEEP_THE_NEARER.includes(m.depthFunc) : writesUntested);
}

/** It draws the geometry where it is, and has no effect where something is in front. */
export function canBeHidden(m: AnyMaterial): boolean {
  const hasOwnShader = m.isShaderMaterial || m.onBeforeCompile !== Material.prototype.onBeforeCompile;
  const moves = m.displacementMap || m.positionNode || m.vertexNode || m.geometryNode || m.depthNode || m.polygonOffset;
  const testsDepth = m.depthTest && (m.depthFunc === LessEqualDepth || m.depthFunc === LessDepth);
  return testsDepth && !hasOwnShader && !moves && !m.stencilWrite;
}

/** Nothing behind it shows. */
export function canHide(m: AnyMaterial): boolean {
  const blends = m.transparent || m.opacity < 1 || (m.blending !== NormalBlending && m.blending !== NoBlending);
  const transmits = m.transmission || m.transmissionNode || m.backdropNode;
  const hasHoles = m.wireframe || m.alphaTest > 0 || m.alphaHash || m.alphaToCoverage || m.clippingPlanes?.length;
  const mayDiscard = m.fragmentNode || m.colorNode || m.outputNode || m.maskNode || m.opacityNode || m.alphaTestNode;
  const writes = m.visible && m.colorWrite && m.depthWrite;
  return writes && !blends && !transmits && !hasHoles && !mayDiscard && canBeHidden(m);
}

/** Any node that a program has set may. */
export function mayReadInstanceIndex(material: Material | undefined): boolean {
  return Object.values(material ?? {}).some((value) => value?.isNode);
}
