import { fromEvent, type FileWithPath } from 'file-selector';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { openFiles, refuse } from './open';

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

/** Covers the window while files are dragged over it. */
export function DropZone(): VNode | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const show = (event: DragEvent): void => setOver(hasFiles(event));
    addEventListener('dragenter', show);
    return () => removeEventListener('dragenter', show);
  }, []);

  const drop = (event: DragEvent): void => {
    event.preventDefault();
    setOver(false);
    fromEvent(event).then(
      (files) => openFiles((files as FileWithPath[]).map((file) => ({ path: file.relativePath ?? file.name, file }))),
      () => refuse('The browser could not read what was dropped.'),
    );
  };
  return isOver ? (
    <div
      class="drop-zone"
      onDragOver={(event) => event.preventDefault()}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      <p>
        <strong>Drop a model with its side files, or its folder</strong>
        Any format that zb reads, or an .hdr or .exr to light it with. Nothing leaves this computer.
      </p>
    </div>
  ) : null;
}
