import type { RefCallback } from 'preact';
import { useCallback } from 'preact/hooks';
import type { Size } from './shot';

/** A dense screen gets more pixels than CSS counts, up to this many. */
const SHARP_PIXELS = 1.2e6;

/** A ref that tells `setRoom` how many pixels to draw for its element. */
export function useRoom(setRoom: (room: Size) => void): RefCallback<HTMLDivElement> {
  return useCallback(
    (element) => {
      const observer = new ResizeObserver(([{ contentRect }]) => {
        const { width, height } = contentRect;
        // No room at all is a passing state of the layout, and no reason to end a job.
        if (!width || !height) return;
        const scale = Math.max(1, Math.min(devicePixelRatio, Math.sqrt(SHARP_PIXELS / (width * height))));
        setRoom({ width: Math.round(scale * width), height: Math.round(scale * height) });
      });
      if (element) observer.observe(element);
      return () => observer.disconnect();
    },
    [setRoom],
  );
}
