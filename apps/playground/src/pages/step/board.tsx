import type { VNode } from 'preact';
import { box, type Lesson } from './lesson';
import type { Moment } from './moment';

/** The coarse picture so far, under the lesson's marks. A unit is a pixel. */
export function Board({ moment, lesson }: { moment: Moment; lesson: Lesson }): VNode {
  const { width, height, faces } = moment.recording;
  const write = moment.now('write');
  const rules = [
    ...Array.from({ length: width + 1 }, (_, x) => `M${x} 0V${height}`),
    ...Array.from({ length: height + 1 }, (_, y) => `M0 ${y}H${width}`),
  ];
  return (
    <svg class="picture board" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The grid of pixels">
      <g class="pixels">
        {Array.from(moment.picture, (id, pixel) => (
          <rect
            x={pixel % width}
            y={Math.floor(pixel / width)}
            width={1}
            height={1}
            fill={faces[id].color}
            data-face={id}
          />
        ))}
      </g>
      <path class="rules" d={rules.join('')} />
      <g>{lesson.marks(moment)}</g>
      {write && box(write.start, write.y, write.end - write.start)}
    </svg>
  );
}
