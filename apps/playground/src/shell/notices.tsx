import { signal } from '@preact/signals';
import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { IconButton } from '../ui/controls';

export interface Notice {
  readonly tone: 'error' | 'note';
  readonly title: string;
  readonly lines?: readonly string[];
  /** For work under way: closing the notice calls this. */
  readonly cancel?: () => void;
}

const notices = signal<Readonly<Record<string, Notice | undefined>>>({});

/** Replaces the last notice on the same topic. */
export function notify(topic: string, notice: Notice | undefined): void {
  notices.value = { ...notices.peek(), [topic]: notice };
}

export function dismiss(topic: string): void {
  notify(topic, undefined);
}

function close(topic: string): void {
  notices.peek()[topic]?.cancel?.();
  dismiss(topic);
}

export function Notices(): VNode {
  useEffect(() => {
    const closeAll = ({ key }: KeyboardEvent): unknown =>
      key === 'Escape' && Object.keys(notices.peek()).forEach(close);
    addEventListener('keydown', closeAll);
    return () => removeEventListener('keydown', closeAll);
  }, []);

  return (
    <div class="notices">
      {Object.entries(notices.value).map(
        ([topic, notice]) =>
          notice && (
            <div key={topic} class={`notice ${notice.tone}`} role={notice.tone === 'error' ? 'alert' : 'status'}>
              <div>
                <strong>{notice.title}</strong>
                {notice.lines?.map((line) => (
                  <p>{line}</p>
                ))}
              </div>
              <IconButton label={notice.cancel ? 'Cancel' : 'Dismiss'} Icon={X} onClick={() => close(topic)} />
            </div>
          ),
      )}
    </div>
  );
}
