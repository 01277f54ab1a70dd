import { join } from 'node:path';
import { preview } from 'vite';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { install, tarballOf } from './install.ts';
import { node } from './run.ts';
import { root, withDependencies } from './workspaces.ts';

const STRICT = "default-src 'none'; script-src 'self'";

it('runs in a Vite build with no configuration, under a strict Content-Security-Policy', async () => {
  const project = await install(withDependencies('blockframe').map(tarballOf), 'page');
  expect(await node(project, join(root, 'node_modules/vite/bin/vite.js'), 'build')).toContain('built in');
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  for (const policy of [STRICT, `${STRICT} 'wasm-unsafe-eval'`]) {
    const headers = { 'Content-Security-Policy': policy };
    const server = await preview({
      root: project,
      configFile: false,
      preview: { host: '127.0.0.1', port: 0, headers },
    });
    onTestFinished(() => server.close());
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls!.local[0]);
    expect(JSON.parse((await page.locator('output').textContent())!)).toEqual({
      evalRefused: true,
      dtypes: { id: 'int8', 'data.level': 'int8' },
      mean: 4,
      rolling: 8,
      applied: [4, 7],
      parquet: true,
      arrow: true,
    });
  }
});
