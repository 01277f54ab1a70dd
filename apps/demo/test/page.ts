import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import type { Browser } from 'playwright-core';
import { preview } from 'vite';

function findChromium(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const found = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error('These tests need chromium on PATH, or CHROMIUM_PATH set to a Chromium or Chrome.');
  return found;
}

/** Serves the static build under a path of its own, as a host might, and starts a browser. */
export async function serveDemo(): Promise<{ browser: Browser; url: string; close(): Promise<void> }> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
  const server = await preview({ root, base: '/demo/', preview: { host: '127.0.0.1', port: 0 } });
  return {
    browser,
    url: server.resolvedUrls!.local[0],
    close: () => browser.close().then(() => server.close()),
  };
}
