import { useEffect, useState } from 'preact/hooks';

interface Adapter {
  readonly info: { readonly isFallbackAdapter?: boolean };
}

/** What WebGPU would draw on, once the browser has said that it can. The method itself loads only when it is chosen. */
export function useAdapter(): Adapter | null {
  const [adapter, setAdapter] = useState<Adapter | null>(null);
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<Adapter | null> } };
  useEffect(() => void gpu?.requestAdapter().then(setAdapter, () => undefined), []);
  return adapter;
}
