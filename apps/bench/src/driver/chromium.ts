import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import type { Plugin } from 'esbuild';
import type { Browser } from 'playwright-core';
import { NEEDS_NODE } from '../protocol.ts';
import type { Reply, Request } from '../protocol.ts';
import { BENCH, CACHE } from './paths.ts';
import { bundling } from './runner.ts';
import type { Runtime } from './runner.ts';

export type Launch = (args: string[]) => Promise<Browser>;

/** Gives the workloads src/runner/page-files.ts in place of Node's modules. A function that it lacks refuses. */
const withoutNode: Plugin = {
  name: 'without-node',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:|blockframe.*\/node$/ }, ({ path, importer }) =>
      importer.startsWith(BENCH) ? { path, namespace: 'node' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'node' }, ({ path }) => ({
      resolveDir: resolve(BENCH, 'src/runner'),
      contents: `const files = require('./page-files.ts');
        const refusal = (name) => () => { throw new Error('${NEEDS_NODE}' + name + ' of ${path}.'); };
        module.exports = Object.create(new Proxy({}, { get: (_, name) => files[name] ?? refusal(name) }));`,
    }));
  },
};

/** An isolated page has a clock of 5 µs, and any other of 100 µs. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** Runs each topic in a page of its own, from a local server that also hands over the input files. */
export async function chromiumRuntime(launch: Launch, source: boolean): Promise<Runtime> {
  const datasets = import.meta.resolve('vega-datasets');
  const folders = [resolve(CACHE, 'inputs'), resolve(new URL('../data', datasets).pathname)];
  let script = '';

  async function content({ pathname, searchParams }: URL): Promise<[type: string, body: string | Uint8Array]> {
    if (pathname === '/') return ['text/html', '<script type="module" src="/topic.js"></script>'];
    if (pathname === '/topic.js') return ['text/javascript; charset=utf-8', script];
    const path = resolve(searchParams.get('path') ?? '');
    if (!folders.some((folder) => path.startsWith(folder + sep))) throw new Error('It is not an input.');
    return ['application/octet-stream', await readFile(path)];
  }

  const browser = await launch(['--js-flags=--expose-gc', '--enable-precise-memory-info']);
  const server = createServer((request, response) =>
    content(new URL(request.url!, 'http://localhost')).then(
      ([type, body]) => response.writeHead(200, { ...ISOLATED, 'Content-Type': type }).end(body),
      () => response.writeHead(404).end(),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    name: 'Chromium',
    async connect(topic) {
      const { outputFiles } = await build({
        ...bundling(topic, 'in-page', source),
        plugins: [withoutNode],
        banner: { js: `const resolveDatasets = () => ${JSON.stringify(datasets)};` },
        define: {
          'import.meta.dirname': JSON.stringify(pathToFileURL(CACHE).pathname),
          'import.meta.resolve': 'resolveDatasets',
          'process.execPath': '"node"',
        },
        write: false,
      });
      script = outputFiles[0].text;
      const page = await browser.newPage();
      page.on('pageerror', (error) => console.log(`${topic} in Chromium: ${error.message}`));
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      return {
        send: (request) =>
          page.evaluate((sent) => (globalThis as unknown as { answer(sent: Request): Reply }).answer(sent), request),
        close: () => page.close(),
      };
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
