// A program's own code may run around each draw call. It can move its object, keep it from being drawn, or clear the
// depth buffer, so that what is drawn afterwards shows through everything.

import { Material, Object3D } from 'three';
import type { Patches } from './patches';
import type { AnyRenderer } from './renderer';
import type { Drawable } from './traversal';

type Callback = (...parameters: unknown[]) => unknown;
type CallbackName = 'onBeforeRender' | 'onAfterRender';

const { onBeforeRender, onAfterRender } = Object3D.prototype;
const onBeforeMaterial = Material.prototype.onBeforeRender;

/** Marks the callbacks that the culler sets on an object that has none, for the length of a render. */
export const IS_CULLERS = Symbol();

export function materialHasCallback(material: Material): boolean {
  return material.onBeforeRender !== onBeforeMaterial;
}

export function hasCallbacks(object: Drawable): boolean {
  const hasOwn = object.onBeforeRender !== onBeforeRender || object.onAfterRender !== onAfterRender;
  return hasOwn && !(IS_CULLERS in object.onBeforeRender);
}

/** three.js's own mirrors and batches leave the depth buffer alone. */
export function isKnownHarmless(object: Drawable): boolean {
  return Boolean(object.isReflector || object.isWater || object.isBatchedMesh);
}

/** Learns which callbacks leave the depth buffer alone, by watching them run. */
export class CallbackWatch {
  private readonly clearsDepth = new WeakMap<Callback, boolean>();

  /** Watches the objects' callbacks until the patches are undone. True if all have run before, and none ever cleared. */
  watch(objects: readonly Drawable[], renderer: AnyRenderer, patches: Patches): boolean {
    if (!objects.length) return true;
    let running: { callback: Callback; target: unknown } | undefined;
    for (const name of ['clear', 'clearDepth'] as const) {
      const clear = renderer[name];
      patches.set(renderer, name, (...buffers: (boolean | undefined)[]) => {
        if (running && buffers[1] !== false && renderer.getRenderTarget?.() === running.target)
          this.clearsDepth.set(running.callback, true);
        return clear?.apply(renderer, buffers);
      });
    }

    let areHarmless = true;
    const wrap = (owner: Partial<Record<CallbackName, Callback>>, name: CallbackName): void => {
      const callback = owner[name];
      if (!callback || [onBeforeRender, onAfterRender, onBeforeMaterial].includes(callback)) return;
      areHarmless &&= this.clearsDepth.get(callback) === false;
      patches.set(owner, name, (...parameters) => {
        const outer = running;
        running = { callback, target: renderer.getRenderTarget?.() };
        if (!this.clearsDepth.has(callback)) this.clearsDepth.set(callback, false);
        try {
          return callback.apply(owner, parameters);
        } finally {
          running = outer;
        }
      });
    };
    for (const owner of new Set<unknown>(objects.flatMap((object) => [object, object.material].flat())))
      if (owner) for (const name of ['onBeforeRender', 'onAfterRender'] as const) wrap(owner, name);
    return areHarmless;
  }
}
