import { ZbError, type Device } from '@zb/geometry';
import { createDevice } from '@zb/render';

/** A heap never shrinks, so it is let go once it has stood unused for this long. */
const IDLE_MS = 2000;

interface Lease {
  readonly device: Device;
  users: number;
  timer?: ReturnType<typeof setTimeout>;
}

let current: Lease | undefined;

/** Calls that overlap or follow closely use one heap and one pool of threads. */
export async function withSharedDevice<Result>(
  work: (device: Device) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const lease = (current ??= { device: createDevice(), users: 0 });
  const retire = (): void => {
    if (current === lease) current = undefined;
    if (lease.users === 0) lease.device.dispose();
  };
  clearTimeout(lease.timer);
  lease.users++;
  try {
    return await work(lease.device);
  } catch (error) {
    const isSound =
      error instanceof ZbError ? !['worker-failed', 'out-of-memory'].includes(error.code) : error === signal?.reason;
    if (!isSound) retire();
    throw error;
  } finally {
    if (--lease.users === 0 && current === lease) {
      lease.timer = setTimeout(retire, IDLE_MS);
      // Node's timers would keep the process running.
      (lease.timer as { unref?(): void }).unref?.();
    } else if (current !== lease) retire();
  }
}
