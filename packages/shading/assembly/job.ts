import { Camera } from './camera';
import { Geometry } from './scene';
import { Workspace } from './workspace';

/** Work in numbered pieces, which the threads take in turn. @shared */
@unmanaged
export class Job {
  pieces: i32;
  next: i32;
  geometry: Geometry;
  workspaces: usize;

  /** The next piece that no thread has taken, or −1. */
  claim(): i32 {
    const piece = atomic.add<i32>(changetype<usize>(this), 1, offsetof<Job>('next'));
    return piece < this.pieces ? piece : -1;
  }

  workspace(thread: i32, camera: Camera): Workspace {
    const workspace = changetype<Workspace>(this.workspaces + thread * Workspace.bytes());
    workspace.use(this.geometry, camera);
    return workspace;
  }
}
