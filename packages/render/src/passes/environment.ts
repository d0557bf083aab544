// The frame's light as data. An environment is split into key lights and the rest, and prefiltered, when it is first used.

import type { Style } from '@zb/shading';
import { lightingOf, previewEnvironment, type Lighting } from '@zb/shading/internal';
import type { LitSubject } from '../subject';

export function environmentPass({ pose, view, stored, signal, pass }: LitSubject, style: Style): Promise<Lighting> {
  return pass('environment', () => lightingOf(stored, pose.scene, view, style, signal), previewEnvironment);
}
