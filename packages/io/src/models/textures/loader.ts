import type { TextureImage } from '@zb/geometry';
import { checkSignal } from '@zb/geometry/internal';
import { checkPixels, damagedImage, inspectImage } from '../../images/inspect';
import type { DecodeAll, ImageJob } from '../../images/job';
import { printable } from '../../quote';
import type { SideFiles } from '../side-files';
import { isLocalFault, type Source } from '../source';
import { DerivedTextures } from './texels';

export const TEXTURE_CHOICES = ['all', 'alpha', 'none'] as const;

/** `alpha` is for those that decide what is visible: the colour and opacity maps of cut-out and blended materials. */
export type TextureChoice = (typeof TEXTURE_CHOICES)[number];

/** An image that a model names. */
export interface ImageLink {
  /** For messages. */
  readonly name: string;
  /** The places where its file may be, or a function that takes it out of the model. */
  readonly from: readonly string[] | (() => Uint8Array | Promise<Uint8Array>);
}

export type LoadedImages = ReadonlyMap<ImageLink, TextureImage>;

/** Reads and decodes a model's images. One that cannot be had costs a warning, unless it is past a limit. */
export class TextureLoader {
  readonly derived: DerivedTextures;
  private readonly data = new Set<ImageLink>();

  constructor(
    readonly source: Source,
    private readonly files: SideFiles,
    private readonly decodeAll: DecodeAll,
    private readonly choice: TextureChoice,
    private readonly maxSide?: number,
  ) {
    this.derived = new DerivedTextures(source);
  }

  wants(decidesVisibility: boolean): boolean {
    return this.choice === 'all' || (this.choice === 'alpha' && decidesVisibility);
  }

  /** Notes that an image holds normals, roughness or the like. If it is shrunk, its values are averaged as they are. */
  markAsData(link: ImageLink): void {
    this.data.add(link);
  }

  /**
   * Decodes `wanted`, and those of `cutting` whose alpha may decide what is visible. The files of the others that are
   * `named` are only looked for.
   */
  async load(
    wanted: Iterable<ImageLink>,
    named: Iterable<ImageLink> = [],
    cutting: Iterable<ImageLink> = [],
  ): Promise<LoadedImages> {
    const needed = new Set(wanted);
    const links = new Set([...needed, ...(this.wants(true) ? cutting : [])]);
    const encoded = new Map<ImageLink, ImageJob>();
    let texels = 0;
    for (const link of links) {
      await checkSignal(this.source.signal);
      const image = await this.inspect(link, needed.has(link));
      if (!image || !(needed.has(link) || image.hasAlpha)) continue;
      checkPixels(image, this.source.limits, `${this.source.label}, texture ${link.name}`, texels);
      texels += image.width * image.height;
      encoded.set(link, { ...image, maxSide: this.maxSide, isData: this.data.has(link) });
    }
    for (const link of named) if (!links.has(link) && typeof link.from !== 'function') await this.files.note(link.from);

    const decoded = encoded.size > 0 ? await this.decodeAll([...encoded.values()], this.source.signal) : [];
    const images = new Map<ImageLink, TextureImage>();
    [...encoded].forEach(([link, job], i) => {
      const pixels = decoded[i];
      if (pixels) images.set(link, pixels);
      else this.leaveOut(link, damagedImage('it', job).message);
    });
    return images;
  }

  private async inspect(link: ImageLink, isNeeded: boolean): Promise<ImageJob | undefined> {
    const { from } = link;
    try {
      return await inspectImage(typeof from === 'function' ? await from() : (await this.files.read(from)).bytes, 'it');
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      if (isNeeded) this.leaveOut(link, error.message.replace(/^it: T/, 't').replace(`${this.source.label}, `, ''));
      return undefined;
    }
  }

  private leaveOut({ name }: ImageLink, reason: string): void {
    const problem = `left out, because ${printable(reason).replace(/\.$/, '')}`;
    this.source.warn(() => `texture ${name}`, problem, name);
  }
}
