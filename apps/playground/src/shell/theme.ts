// The site follows the system's theme until the user switches it.

const KEY = 'zb-theme';
const { dataset } = document.documentElement;

/** A browser that blocks storage throws, and the theme then lasts only until a reload. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

export function restoreTheme(): void {
  withStorage((storage) => (dataset.theme = storage.getItem(KEY) ?? ''));
}

export function switchTheme(): void {
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = (dataset.theme = isDark ? 'light' : 'dark');
  withStorage((storage) => storage.setItem(KEY, theme));
}
