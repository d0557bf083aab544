import type { Image } from '@zb/shading';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

function paint(canvas: HTMLCanvasElement, { width, height, data }: Image): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
}

export function Picture({ image, label }: { image: Image | undefined; label: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (image && canvas.current) paint(canvas.current, image);
  }, [image]);
  return <canvas ref={canvas} class="picture" role="img" aria-label={label} hidden={!image} />;
}
