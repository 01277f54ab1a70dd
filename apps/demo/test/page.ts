import { fileURLToPath } from 'node:url';
import type { Browser } from 'playwright-core';
import { preview } from 'vite';
import { launchChromium } from '../../../scripts/chromium.mjs';

/** Serves the static build under a path of its own, as a host might, and starts a browser. */
export async function serveDemo(): Promise<{ browser: Browser; url: string; close(): Promise<void> }> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const browser = await launchChromium();
  const server = await preview({ root, base: '/demo/', preview: { host: '127.0.0.1', port: 0 } });
  return {
    browser,
    url: server.resolvedUrls!.local[0],
    close: () => browser.close().then(() => server.close()),
  };
}
