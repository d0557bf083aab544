import type { Source } from './source';

const UTF16 = 'this is UTF-32 text, or UTF-16 with no byte-order mark. Save it as UTF-8';

/** Files that often go under a model's name, by how their first bytes look as Latin-1. */
const IMPOSTORS: readonly (readonly [RegExp, string])[] = [
  [/^(\xff\xfe\0\0|\0\0\xfe\xff|(\0[\t-~]){4}|([\t-~]\0){4})/, UTF16],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the model. Fetch the model with "git lfs pull"'],
  [/^(\xef\xbb\xbf)?\s*<[!?a-z]/i, 'this is an HTML or XML page, not a model. Download the raw file'],
  // eslint-disable-next-line no-control-regex -- the signatures of ZIP and gzip
  [/^(PK\x03\x04|\x1f\x8b)/, 'this is a compressed archive. Unpack it first'],
];

/** Names the cause where a parser could only complain of the first word. */
export function refuseImpostor(source: Source): void {
  const start = String.fromCharCode(...source.bytes.subarray(0, 256));
  for (const [signature, problem] of IMPOSTORS) {
    if (signature.test(start)) source.fail('malformed-file', 'line 1', problem);
  }
}
