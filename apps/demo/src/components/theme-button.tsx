import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

const KEY = 'blockframe-theme';
const { dataset } = document.documentElement;

/** Storage can be forbidden, and then the choice lasts only as long as the page. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function toggle(): void {
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = (dataset.theme = dark ? 'light' : 'dark');
  withStorage((storage) => storage.setItem(KEY, theme));
}

/** The page follows the system until this is pressed. */
export function ThemeButton(): VNode {
  useLayoutEffect(() => withStorage((storage) => (dataset.theme = storage.getItem(KEY) ?? '')), []);
  return (
    <button class="icon" onClick={toggle} aria-label="Switch between light and dark" title="Light or dark">
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
