import { useCallback, useLayoutEffect, useState } from 'preact/hooks';
import { openedModel } from '../models/model';
import { notify } from '../shell/notices';
import type { Fields, Settings } from './fields';
import { readSettings, writeLink } from './link';
import { lastLinks, route, setAddress } from './route';

export type Update<Values> = (change: Partial<Values> | ((current: Values) => Partial<Values>)) => void;

/** Browsers refuse to rewrite the address at the rate of a drag. */
const ADDRESS_DELAY_MS = 200;

/** A page's state, read from the address and kept there. */
export function useSettings<Of extends Fields>(fields: Of): [Settings<Of>, Update<Settings<Of>>] {
  const [{ path, query, isWaiting }] = useState(route.peek());
  const [opened] = useState(() => readSettings(fields, query));
  const [settings, setSettings] = useState(opened.settings);

  useLayoutEffect(() => {
    const lines = opened.problems.slice(0, 5);
    if (lines.length) notify('link', { tone: 'error', title: 'Part of this link could not be used', lines });
  }, [opened]);

  useLayoutEffect(() => {
    const [link, before, model] = [writeLink(path, fields, settings), location.hash, openedModel.peek()?.id];
    lastLinks.value = { ...lastLinks.peek(), [path]: link };
    if (isWaiting && settings === opened.settings) return undefined;
    const timer = setTimeout(() => location.hash === before && setAddress(link, model), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [settings]);

  const update = useCallback<Update<Settings<Of>>>(
    (change) =>
      setSettings((current) => ({ ...current, ...(typeof change === 'function' ? change(current) : change) })),
    [],
  );
  return [settings, update];
}
