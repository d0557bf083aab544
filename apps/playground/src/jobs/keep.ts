function dispose(made: unknown): void {
  Promise.resolve(made as { dispose?(): void } | undefined).then(
    (old) => old?.dispose?.(),
    () => undefined,
  );
}

/**
 * Remembers what was made for the latest arguments. What it replaces is disposed, if it can be: at once, or if it
 * `lingers` only at the next call, by when the new one has taken up whatever the two share.
 */
export function keepLast<Keys extends readonly unknown[], Made>(
  make: (...keys: Keys) => Made,
  { lingers = false } = {},
): (...keys: Keys) => Made {
  let last: { keys: Keys; made: Made } | undefined;
  let replaced: Made | undefined;
  return (...keys) => {
    dispose(replaced);
    replaced = undefined;
    if (last?.keys.every((key, i) => key === keys[i])) return last.made;
    if (lingers) replaced = last?.made;
    else dispose(last?.made);
    last = undefined;
    return (last = { keys, made: make(...keys) }).made;
  };
}
