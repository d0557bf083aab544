import { signal } from '@preact/signals';

export interface Route {
  readonly path: string;
  readonly query: string;
  /** Counts the links followed. A page starts afresh on each. */
  readonly visit: number;
  /** Whether the address is a link to a model that has yet to be opened, and so is worth keeping. */
  readonly isWaiting?: boolean;
}

export const route = signal<Route>({ path: '', query: '', visit: 0 });

/** How each page was left, by its path. */
export const lastLinks = signal<Readonly<Record<string, string>>>({});

/** Each entry of the browser's history notes which model its camera was placed for. */
export function setAddress(link: string, model: string | undefined): void {
  history.replaceState({ model }, '', link);
}

export function modelOfAddress(): string | undefined {
  return history.state?.model;
}
