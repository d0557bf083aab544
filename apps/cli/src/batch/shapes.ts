// The JSON that a batch reads from its folder and from the queue. Fields that are not named here pass through.

import { array, literal, looseObject, number, optional, string, union, type GenericSchema } from 'valibot';
import type { Claim } from './claims';
import type { ModelRecord } from './task';

const STAMPS = array(
  looseObject({
    path: string(),
    bytes: optional(number()),
    sha256: optional(string()),
    changedMs: optional(number()),
    inode: optional(number()),
  }),
);

const HEADING = { version: number(), model: string(), source: string(), options: string() };
const OUTCOME = { ...HEADING, removed: optional(array(string())) };

/** All that is known of a later release's. */
export const VERSIONED = looseObject({ version: number(), model: string() });

export const RECORD: GenericSchema<ModelRecord> = union([
  looseObject({
    ...OUTCOME,
    status: literal('done'),
    milliseconds: number(),
    warnings: array(string()),
    inputs: STAMPS,
    outputs: STAMPS,
  }),
  looseObject({ ...OUTCOME, status: literal('failed'), error: looseObject({ code: string(), message: string() }) }),
]);

export const CLAIM: GenericSchema<Claim> = looseObject({ ...HEADING, outputs: STAMPS });

/** The flags are checked where they are used, in a child. */
export const TASK = looseObject({
  ...HEADING,
  out: string(),
  flags: looseObject({}),
  timeout: number(),
  earlier: optional(STAMPS),
});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
