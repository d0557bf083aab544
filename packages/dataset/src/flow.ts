import { ZbError, type PixelMap } from '@zb/geometry';
import { FaceCorners, Sensor } from '@zb/geometry/internal';
import { determinant, invert, multiply, type Mat4 } from '@zb/math';
import { joinBytes, type SceneRendering } from './rendering';

export interface OpticalFlow {
  /** x then y, in pixels. It is 0 on the background, and where the point leaves the scene or goes behind the camera. */
  readonly flow: PixelMap<Float32Array>;
  /** 255 where the next view does not show the point. */
  readonly occluded: PixelMap<Uint8Array>;
}

type Seen = SceneRendering<'depth' | 'faces'>;

/** Another face at a point's pixel is its neighbour, and does not hide it, if it is within so many pixels' widths of it. */
const OFF_PLANE = 1;
const ALONG_RAY = 16;
const SMOOTH_COSINE = 0.5;

/** Where each pixel's surface point lies in the next view, less where it lies in this one. The scenes are poses of one scene. */
export function opticalFlow(from: Seen, to: Seen): OpticalFlow {
  const { width, height } = from.view;
  const [before, after] = [from, to].map(({ view }) => new Sensor(view));
  const motion = new Motion(from, to);
  const flow = new Float32Array(2 * width * height);
  const occluded = new Uint8Array(width * height);
  const point = new Float64Array(3);
  for (let y = 0.5, pixel = 0; y < height; y++) {
    for (let x = 0.5; x < width; x++, pixel++) {
      const id = from.faces.data[pixel];
      if (!id) continue;
      before.unproject(x, y, from.depth.data[pixel]);
      point[0] = before.x;
      point[1] = before.y;
      point[2] = -from.depth.data[pixel];
      occluded[pixel] = 255;
      if (!motion.move(id, point) || !after.project(point[0], point[1], -point[2])) continue;
      flow[2 * pixel] = after.x - x;
      flow[2 * pixel + 1] = after.y - y;
      if (motion.shows(id, point, after.x, after.y)) occluded[pixel] = 0;
    }
  }
  return { flow: { width, height, data: flow }, occluded: { width, height, data: occluded } };
}

/** Carries points of faces from one view's camera space to the next one's. */
class Motion {
  private readonly before: FaceCorners;
  private readonly after: FaceCorners;
  private readonly cover: FaceCorners;
  /** For what stands still. */
  private readonly cameraMotion: Mat4;
  /** For each instance that keeps its shape. */
  private readonly rigid: (Mat4 | null)[] = [];
  private readonly ownPlane = new Float64Array(4);
  private readonly plane = new Float64Array(4);

  constructor(
    private readonly from: Seen,
    private readonly to: Seen,
  ) {
    this.before = new FaceCorners(from.scene, from.view);
    this.after = new FaceCorners(to.scene, to.view);
    this.cover = new FaceCorners(to.scene, to.view);
    if (this.before.faces.firstIds.join() !== this.after.faces.firstIds.join()) {
      throw new ZbError('invalid-option', 'Flow needs two poses of one scene, with the same faces.');
    }
    this.cameraMotion = multiply(to.view.camera.view, invert(from.view.camera.view));
  }

  /** Returns false if the face is not in the next view's scene. */
  move(id: number, point: Float64Array): boolean {
    const { before, after } = this;
    if (id >= before.faces.firstCapId) return transform(this.cameraMotion, point);
    const instance = before.faces.instanceOf(id);
    if (this.to.view.hidden?.[instance]) return false;
    if (this.rigid[instance] === undefined) {
      const matrix = before.matrixOf(instance);
      this.rigid[instance] = determinant(matrix) ? multiply(after.matrixOf(instance), invert(matrix)) : null;
    }
    const rigid = this.rigid[instance];
    const keepsShape = this.from.scene.instances[instance].mesh === this.to.scene.instances[instance].mesh;
    if (!(rigid && keepsShape) && before.load(id) && after.load(id)) return carry(before.corners, after.corners, point);
    return transform(rigid ?? this.cameraMotion, point);
  }

  /** Whether the next view shows a moved point, which falls at x, y. */
  shows(id: number, point: Float64Array, x: number, y: number): boolean {
    const { faces, depth, view } = this.to;
    if (!(x >= 0 && x < view.width && y >= 0 && y < view.height)) return false;
    const pixel = (y | 0) * view.width + (x | 0);
    const other = faces.data[pixel];
    if (other === id) return true;
    const { before, after, cover, plane: near, ownPlane: own } = this;
    if (!other || after.faces.objectOf(other) !== after.faces.objectOf(id)) return false;
    if (this.sideOf(before, id, this.from) !== this.sideOf(after, id, this.to)) return false;
    const p = view.camera.projection;
    const pixelWidth = (2 * (p[15] + p[11] * point[2])) / (p[0] * view.width);
    if (Math.abs(depth.data[pixel] + point[2]) > ALONG_RAY * pixelWidth) return false;
    if (!cover.load(other) || !after.load(id)) return true;
    after.plane(own);
    cover.plane(near);
    const size = dot(near, near);
    if ((dot(near, point) + near[3]) ** 2 > (OFF_PLANE * pixelWidth) ** 2 * size) return false;
    // Across a crease, the face may have turned too far to be seen at all.
    return dot(own, near) ** 2 >= SMOOTH_COSINE ** 2 * size * dot(own, own) || showsAround(faces, id, x | 0, y | 0);
  }

  /** Which side of a triangle the camera sees. */
  private sideOf(triangles: FaceCorners, id: number, { view }: Seen): boolean {
    if (!triangles.load(id)) return true;
    triangles.plane(this.plane);
    return this.plane[view.camera.projection[11] ? 3 : 2] > 0;
  }
}

const dot = (a: Float64Array, b: Float64Array): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function showsAround({ width, height, data }: PixelMap<Uint32Array>, id: number, column: number, row: number): boolean {
  for (let y = Math.max(row - 1, 0); y < Math.min(row + 2, height); y++) {
    for (let x = Math.max(column - 1, 0); x < Math.min(column + 2, width); x++)
      if (data[y * width + x] === id) return true;
  }
  return false;
}

function transform(m: Mat4, point: Float64Array): true {
  const x = point[0];
  const y = point[1];
  const z = point[2];
  for (let i = 0; i < 3; i++) point[i] = m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i];
  return true;
}

/** To the point with the same barycentric coordinates in another triangle. */
function carry(from: Float64Array, to: Float64Array, point: Float64Array): true {
  let [uu, uv, vv, up, vp] = [0, 0, 0, 0, 0];
  for (let i = 0; i < 3; i++) {
    const u = from[3 + i] - from[i];
    const v = from[6 + i] - from[i];
    const p = point[i] - from[i];
    uu += u * u;
    uv += u * v;
    vv += v * v;
    up += u * p;
    vp += v * p;
  }
  const area = uu * vv - uv * uv || Infinity;
  const s = (vv * up - uv * vp) / area;
  const t = (uu * vp - uv * up) / area;
  for (let i = 0; i < 3; i++) point[i] = to[i] + s * (to[3 + i] - to[i]) + t * (to[6 + i] - to[i]);
  return true;
}

/** Middlebury's format. */
export function encodeFlo({ width, height, data }: PixelMap<Float32Array>): Uint8Array {
  const size = new Uint8Array(Int32Array.of(width, height).buffer);
  return joinBytes(['PIEH', size, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}
