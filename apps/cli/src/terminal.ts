/** A command line that cannot be carried out as it stands. */
export class UsageError extends Error {
  readonly code = 'invalid-option';
}

/** Names come from users' files, and must not be able to steer the terminal. */
function asText(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function errorLine(message: string): string {
  // A Redis URL in the wrong place is quoted like any other argument.
  return `zb: ${asText(message).replace(/(rediss?:\/\/)\S*@/gi, '$1')}`;
}

export function printError(message: string): void {
  console.error(errorLine(message));
}

export function printWarning(message: string): void {
  printError(`warning: ${message}`);
}

export function printProgress(message: string): void {
  console.error(asText(message));
}

export function printJson(value: unknown): void {
  const listsOnOneLine = JSON.stringify(value, null, 2).replace(/\[\n[\s\d.,e+-]+\]/g, (list) =>
    list.replace(/\s+/g, '').replaceAll(',', ', '),
  );
  console.log(listsOnOneLine.split('\n').map(asText).join('\n'));
}
