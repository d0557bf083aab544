/** A setting that a link can hold. */
export interface Field<Value> {
  readonly fallback: Value;
  /** What it accepts, to tell whoever got it wrong. */
  readonly expected: string;
  /** Gives undefined for text that it does not accept. */
  parse(text: string): Value | undefined;
}

export type Fields = Readonly<Record<string, Field<unknown>>>;
export type Settings<Of extends Fields> = { readonly [Name in keyof Of]: Of[Name]['fallback'] };

export function choice<const Value extends string>(values: readonly Value[], fallback: NoInfer<Value>): Field<Value> {
  return {
    fallback,
    expected: `one of ${values.join(', ')}`,
    parse: (text) => values.find((value) => value.toLowerCase() === text.toLowerCase()),
  };
}

export function flag(fallback: boolean): Field<boolean> {
  return {
    fallback,
    expected: 'true or false',
    parse: (text) => [false, true].find((is) => `${is}` === text.toLowerCase()),
  };
}

const toNumber = (text: string): number => (text.trim() ? Number(text) : NaN);

export function number(min: number, max: number, fallback: number): Field<number> {
  return {
    fallback,
    expected: `a number from ${min} to ${max}`,
    parse: (text) => [toNumber(text)].find((value) => value >= min && value <= max),
  };
}

/** Null until it is chosen. */
export function optional<Value>(field: Field<Value>): Field<Value | null> {
  return { ...field, fallback: null };
}

/** A list of a fixed length, or null when the link has none. */
export function numbers(
  length: number,
  expected: string,
  isUsable: (list: readonly number[]) => boolean = () => true,
): Field<readonly number[] | null> {
  return {
    fallback: null,
    expected,
    parse(text) {
      const list = text.split(',').map(toNumber);
      return list.length === length && list.every(Number.isFinite) && isUsable(list) ? list : undefined;
    },
  };
}
