import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { Size } from '../../stage/shot';

interface SheetProps {
  readonly size: Size;
  /** Path data, as are the others. */
  readonly visible: string;
  readonly hidden: string | undefined;
  readonly hatching?: string;
  /** Marks to lay over the lines. */
  readonly children?: ComponentChildren;
}

export function Sheet({ size: { width, height }, visible, hidden, hatching, children }: SheetProps): VNode {
  return (
    <svg class="picture sheet" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The drawing">
      <path class="hatching" d={hatching ?? ''} />
      <path class="hidden-lines" d={hidden ?? ''} />
      <path class="visible-lines" d={visible} />
      {children}
    </svg>
  );
}

export function PaperSheet({ svg }: { svg: Blob }): VNode {
  const address = useMemo(() => URL.createObjectURL(svg), [svg]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return <img class="paper" src={address} alt="The sheet" />;
}
