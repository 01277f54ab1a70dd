import { readFile, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { BlockframeError, escapeControls, literal } from '@blockframe/core/kit';
import type * as esbuild from 'esbuild';
import type { JobHost } from '../executors/executor.ts';
import { checkJob } from '../job.ts';
import type { AnyJob } from '../job.ts';
import { scratchFolder, writeScratch } from './scratch.ts';

type Esbuild = typeof esbuild;

export interface BundleOptions {
  readonly host: JobHost;
  /**
   * The bundle's own code, as an ES module. It sees `loadJob()`, which resolves to the job module's default
   * export, and `engine`, the host's engine or undefined. Its imports resolve from the host.
   */
  readonly main: string;
  /** Takes in the packages too, for a machine that has only Node. Otherwise they are imported where they lie. */
  readonly selfContained?: boolean;
}

const OUR_PACKAGES = /^(blockframe(\/|$)|@blockframe\/)/;
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const TYPESCRIPT = /\.[cm]?tsx?$/;
/** With a list of its own, esbuild resolves a package as Node does. */
const AS_NODE: esbuild.BuildOptions = { platform: 'node', conditions: ['node'], write: false, logLevel: 'silent' };
const REQUIRE =
  "import { createRequire as blockframeRequire } from 'node:module'; const require = blockframeRequire(import.meta.url);";

/** In a build of its own, so that a tsconfig.json above a built host has no say. */
async function resolveFromHost(
  tool: Esbuild,
  host: string,
  path: string,
  kind: esbuild.ImportKind,
): Promise<esbuild.ResolveResult> {
  let result!: esbuild.ResolveResult;
  const setup = (build: esbuild.PluginBuild): void =>
    build.onStart(async () => void (result = await build.resolve(path, { kind, resolveDir: dirname(host) })));
  const tsconfigRaw = TYPESCRIPT.test(host) ? undefined : '{}';
  await tool.build({ ...AS_NODE, stdin: { contents: '' }, tsconfigRaw, plugins: [{ name: 'host', setup }] });
  return result;
}

function packageResolver(tool: Esbuild, host: string, selfContained: boolean): esbuild.Plugin {
  const known = new Map<string, Promise<esbuild.ResolveResult>>();
  const fromHost = (path: string, kind: esbuild.ImportKind): Promise<esbuild.ResolveResult> => {
    if (!known.has(kind + path)) known.set(kind + path, resolveFromHost(tool, host, path, kind));
    return known.get(kind + path)!;
  };
  const resolve = async (
    build: esbuild.PluginBuild,
    args: esbuild.OnResolveArgs,
  ): Promise<esbuild.OnResolveResult | undefined> => {
    const { path, kind, importer, resolveDir, pluginData } = args;
    if (pluginData === host) return undefined;
    const ours = OUR_PACKAGES.test(path);
    // Our packages are the host's own, which need not be installed beside the job.
    let found = ours || importer === '<stdin>' ? await fromHost(path, kind) : undefined;
    if (!found?.path) found = await build.resolve(path, { kind, importer, resolveDir, pluginData: host });
    // esbuild reports it, unless the import is an optional one inside `try`.
    if (found.errors.length > 0 || found.external) return undefined;
    const loadable = /\.([cm]?js|node)$/.test(found.path) && (ours || /[\\/]node_modules[\\/]/.test(found.path));
    if (selfContained || !loadable) return { path: found.path, sideEffects: found.sideEffects };
    return { path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href, external: true };
  };
  return { name: 'packages', setup: (build) => build.onResolve({ filter: /^[^./]/ }, (args) => resolve(build, args)) };
}

/** A module that looks for a file beside itself must be told where it lies, not where the bundle does. */
function ownLocations(tool: Esbuild): esbuild.Plugin {
  const load = async ({ path }: esbuild.OnLoadArgs): Promise<esbuild.OnLoadResult | undefined> => {
    const source = await readFile(path, 'utf8');
    if (!/import\.meta\.|__dirname|__filename/.test(source)) return undefined;
    const [file, folder] = [literal(path), literal(dirname(path))];
    const define = {
      'import.meta.url': literal(pathToFileURL(path).href),
      'import.meta.filename': file,
      'import.meta.dirname': folder,
      __filename: file,
      __dirname: folder,
    };
    const loader = extname(path).replace(/^\.[cm]?/, '') as esbuild.Loader;
    const { code } = await tool.transform(source, { define, loader, sourcefile: path, sourcemap: 'inline' });
    return { contents: code, loader: 'js' };
  };
  return { name: 'locations', setup: (build) => build.onLoad({ filter: SOURCE_FILE, namespace: 'file' }, load) };
}

function badModule(file: string, problem: string, cause?: unknown): BlockframeError {
  return new BlockframeError('BAD_JOB', escapeControls(`The job ${file} cannot be loaded: ${problem}`), {
    file,
    cause,
  });
}

/**
 * A job module, in TypeScript or JavaScript, and `main` as the text of one ES module. An import of `blockframe`
 * works wherever the job lies.
 * @example await bundleJob(request.job, { host: request.host, main: 'serve(engine, await loadJob())', selfContained: true })
 */
export async function bundleJob(file: string, { host, main, selfContained = false }: BundleOptions): Promise<string> {
  if (!(await stat(file).catch(() => undefined))?.isFile())
    throw badModule(file, 'there is no such file. Check the path.');
  const tool = await import('esbuild');
  const from = host.from.startsWith('file:') ? fileURLToPath(host.from) : host.from;
  const contents = [
    host.engine ? `import { engine } from ${literal(host.engine)};` : 'const engine = undefined;',
    // A module that was compiled to CommonJS has its default export one level down.
    `const loadJob = () => import(${literal(file)}).then(({ default: job }) => (job?.__esModule ? job.default : job));`,
    main,
  ].join('\n');
  try {
    const { outputFiles } = await tool.build({
      ...AS_NODE,
      stdin: { contents, resolveDir: dirname(from) },
      bundle: true,
      format: 'esm',
      target: selfContained ? 'node20' : `node${process.versions.node}`,
      banner: { js: REQUIRE },
      sourcemap: 'inline',
      sourcesContent: false,
      // The map then names each source by its whole path, wherever the bundle is put.
      outfile: fileURLToPath(new URL('/job.mjs', pathToFileURL(file))),
      sourceRoot: 'file:///',
      plugins: [packageResolver(tool, from, selfContained), ...(selfContained ? [] : [ownLocations(tool)])],
    });
    return outputFiles![0].text;
  } catch (cause) {
    const [first] = (cause as esbuild.BuildFailure).errors ?? [];
    if (!first) throw cause;
    const place = first.location ? `${first.location.file}, line ${first.location.line}: ` : '';
    throw badModule(file, place + first.text, cause);
  }
}

/**
 * The job that a bundle's `loadJob` gives, or an error that names its file.
 * @example const job = await importJob(file, loadJob);
 */
export async function importJob(file: string, loadJob: () => Promise<unknown>): Promise<AnyJob> {
  try {
    return checkJob(await loadJob());
  } catch (cause) {
    throw badModule(file, String((cause as Error | null)?.message ?? cause), cause);
  }
}

/**
 * Loads a job module, in TypeScript or JavaScript, into this thread.
 * @example const job = await loadJob('/jobs/count-words.ts', request.host);
 */
export async function loadJob(file: string, host: JobHost): Promise<AnyJob> {
  const code = await bundleJob(file, { host: { ...host, engine: undefined }, main: 'export default loadJob;' });
  const scratch = scratchFolder();
  try {
    const url = pathToFileURL(writeScratch(scratch.path, code, '.mjs')).href;
    return await importJob(file, async () => (await import(/* @vite-ignore */ url)).default());
  } finally {
    scratch.remove();
  }
}
