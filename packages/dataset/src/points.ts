import { ZbError } from '@zb/geometry';
import { Sensor } from '@zb/geometry/internal';
import { invert } from '@zb/math';
import type { Rendering } from '@zb/render';
import { encodePly, floats } from './ply';

const POINT_BYTES = 6 * 4 + 3;
/** Their file is 0.9 GB. */
const MAX_POINTS = 2 ** 25;

/** A point for each pixel that shows a surface, in the world's coordinates, with its normal and its colour in the picture. */
export class PointCloud {
  private readonly pieces: Uint8Array[] = [];
  private count = 0;

  add({ view, color, depth, normals }: Rendering<'color' | 'depth' | 'normals'>): this {
    const count = depth.data.reduce((sum, z) => sum + Number(z > 0), 0);
    if (this.count + count > MAX_POINTS) {
      throw new ZbError(
        'limit-exceeded',
        `A cloud holds ${MAX_POINTS} points. Make one for each view, or use fewer pixels.`,
      );
    }
    const [sensor, m] = [new Sensor(view), invert(view.camera.view)];
    const bytes = new Uint8Array(count * POINT_BYTES);
    const fields = new DataView(bytes.buffer);
    const n = normals.data;
    for (let pixel = 0, at = 0; at < bytes.length; pixel++) {
      const z = depth.data[pixel];
      if (!(z > 0)) continue;
      sensor.unproject((pixel % view.width) + 0.5, Math.floor(pixel / view.width) + 0.5, z);
      for (let i = 0; i < 3; i++) {
        fields.setFloat32(at + 4 * i, m[i] * sensor.x + m[4 + i] * sensor.y - m[8 + i] * z + m[12 + i], true);
        fields.setFloat32(
          at + 12 + 4 * i,
          m[i] * n[3 * pixel] + m[4 + i] * n[3 * pixel + 1] + m[8 + i] * n[3 * pixel + 2],
          true,
        );
        bytes[at + 24 + i] = color.data[4 * pixel + i];
      }
      at += POINT_BYTES;
    }
    this.pieces.push(bytes);
    this.count += count;
    return this;
  }

  /** A binary PLY file. */
  encode(): Uint8Array {
    const properties = [...floats('x y z nx ny nz'), 'uchar red', 'uchar green', 'uchar blue'];
    return encodePly({ name: 'vertex', count: this.count, properties, pieces: this.pieces });
  }
}
