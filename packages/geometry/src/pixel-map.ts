/** A picture or a map, with the same count of numbers for each pixel. Row 0 is the top. */
export interface PixelMap<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}
