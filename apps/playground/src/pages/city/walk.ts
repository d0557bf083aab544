import { radians } from '@zb/math';
import { OcclusionCuller } from '@zb/occlusion/three';
import type { Image } from '@zb/shading';
import { Frustum, Matrix4, PerspectiveCamera, WebGLRenderer, type Mesh } from 'three';
import type { Size } from '../../stage/shot';
import { walkerAt } from './route';
import { buildScenery, type Scenery } from './scenery';

export interface Standpoint extends Size {
  readonly lap: number;
  /** In degrees, to the right of the way ahead. */
  readonly look: number;
  /** Of the eye, in metres. */
  readonly altitude: number;
  /** Whether the culler's buffer has the canvas's size, and so culls a little more. */
  readonly isExact: boolean;
}

export type Fate = 'drawn' | 'hidden' | 'outside';

export interface Frame {
  readonly drawCalls: number;
  readonly milliseconds: number;
  /** The part of those that the culler took. */
  readonly cullingMilliseconds: number;
  readonly occluders: number;
  readonly buildings: Readonly<Record<Fate, readonly Mesh[]>>;
}

const SMALL_BUFFER = { width: 512, height: 256 };
const NEAR = 1;

/** The eye is tilted towards a point this high and this far ahead. */
const FOCUS = { height: 14, distance: 150 };

/** Draws the city with three.js, with culling or without. */
export class Walk {
  readonly scenery: Scenery;
  readonly camera: PerspectiveCamera;
  private readonly renderer: WebGLRenderer;
  private bufferSize: Size = SMALL_BUFFER;
  private culler = new OcclusionCuller(SMALL_BUFFER);

  constructor(
    private readonly gl: WebGL2RenderingContext,
    buildings: number,
  ) {
    this.scenery = buildScenery(buildings);
    this.camera = new PerspectiveCamera(60, 1, NEAR, this.scenery.side);
    this.renderer = new WebGLRenderer({ canvas: gl.canvas, context: gl });
  }

  draw(standpoint: Standpoint, isCulling: boolean): Frame {
    this.place(standpoint);
    this.sizeBuffer(standpoint.isExact ? standpoint : SMALL_BUFFER);
    const { gl, renderer, camera, culler } = this;
    const { scene } = this.scenery;

    const start = performance.now();
    let cullingMilliseconds = 0;
    let occluders = 0;
    if (isCulling) {
      ({ occluders } = culler.render(renderer, scene, camera, () => {
        cullingMilliseconds = performance.now() - start;
        renderer.render(scene, camera);
      }));
    } else {
      renderer.render(scene, camera);
    }
    // Reading a pixel waits for the GPU, whose work the time would otherwise leave out.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    const milliseconds = performance.now() - start;

    const buildings = this.sortByFate(isCulling);
    return { drawCalls: renderer.info.render.calls, milliseconds, cullingMilliseconds, occluders, buildings };
  }

  /** The occluders of the last culled frame. Nearer is lighter. */
  depthImage(): Image {
    const data = new Uint8ClampedArray(4 * this.bufferSize.width * this.bufferSize.height);
    this.culler.buffer.readDepth().forEach((depth, pixel) => {
      // Depth falls with the reciprocal of the distance, so most of the city is close to 0.
      data.fill(330 * depth ** 0.25, 4 * pixel, 4 * pixel + 3);
      data[4 * pixel + 3] = 255;
    });
    return { ...this.bufferSize, data };
  }

  /** The canvas cannot be used again. */
  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private sizeBuffer({ width, height }: Size): void {
    if (width === this.bufferSize.width && height === this.bufferSize.height) return;
    this.bufferSize = { width, height };
    this.culler = new OcclusionCuller(this.bufferSize);
  }

  private place({ width, height, lap, look, altitude }: Standpoint): void {
    const { camera, renderer, gl } = this;
    if (gl.canvas.width !== width || gl.canvas.height !== height) renderer.setSize(width, height, false);
    const { eye, heading } = walkerAt(lap, altitude);
    camera.position.set(...eye);
    camera.rotation.set(Math.atan2(FOCUS.height - altitude, FOCUS.distance), heading - radians(look), 0, 'YXZ');
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
  }

  /** `wasCulled` holds for what is outside the frustum too, which three.js leaves out by itself. */
  private sortByFate(isCulling: boolean): Frame['buildings'] {
    const { projectionMatrix, matrixWorldInverse } = this.camera;
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(projectionMatrix, matrixWorldInverse),
    );
    const fates: Record<Fate, Mesh[]> = { drawn: [], hidden: [], outside: [] };
    for (const mesh of this.scenery.buildings) {
      if (!frustum.intersectsObject(mesh)) fates.outside.push(mesh);
      else fates[isCulling && this.culler.wasCulled(mesh) ? 'hidden' : 'drawn'].push(mesh);
    }
    return fates;
  }
}
