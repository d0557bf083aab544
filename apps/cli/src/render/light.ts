// The flags of the light, and the environment that they name.

import { readEnvironmentFile, type FileAccess } from '@zb/io/node';
import type { FrameOptions } from '@zb/render';
import { TONE_MAPS } from '@zb/shading/internal';
import type { Command } from 'commander';
import { choice, finiteNumber } from '../values';

export interface LightFlags extends Pick<FrameOptions, 'environmentRotation' | 'exposure' | 'toneMap' | 'occlusion'> {
  /** `studio`, `none`, or a path. */
  readonly environment?: string;
  readonly shadows?: boolean;
  readonly ground?: boolean;
}

export function addLightFlags(command: Command): Command {
  const named = (text: string): string => (/^(studio|none)$/i.test(text) ? text.toLowerCase() : text);
  return command
    .optionsGroup('Light:')
    .option('--environment <name>', 'studio, none, or an equirectangular .hdr or .exr file (default: studio)', named)
    .option('--environment-rotation <degrees>', 'about the up axis', finiteNumber)
    .option('--exposure <stops>', 'each one doubles the light (default: 0)', finiteNumber)
    .addOption(choice('--tone-map <name>', 'Khronos PBR Neutral, the default, or a plain clamp', TONE_MAPS))
    .option('--no-shadows', 'let no light cast a shadow')
    .option('--no-occlusion', 'do not darken corners and crevices')
    .option('--ground', "an unseen floor that catches the model's shadow");
}

export function environmentPath({ environment }: LightFlags): string | undefined {
  return environment === 'studio' || environment === 'none' ? undefined : environment;
}

export async function loadEnvironment(flags: LightFlags, access: FileAccess): Promise<FrameOptions['environment']> {
  const path = environmentPath(flags);
  if (path !== undefined) return readEnvironmentFile(path, access);
  return flags.environment === 'none' ? 'none' : 'studio';
}
