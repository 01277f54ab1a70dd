import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const fallback = `Licensed under ${license}. The package holds no licence file.`;
  return `## ${name} ${version}\n\n${texts.join('\n\n') || fallback}\n`;
}

/** Puts our licence in the package, and in dist the licence of every library that the build inlines. */
export const licenceNotices = (ourLicence: string): Plugin => ({
  name: 'licence-notices',
  setup(build) {
    build.onEnd(({ metafile }) => {
      copyFileSync(ourLicence, 'LICENSE');
      const inputs = Object.values(metafile?.outputs ?? {}).flatMap((output) => Object.keys(output.inputs));
      const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
      if (folders.size === 0) return;
      // The ES modules hold all that the CommonJS ones do.
      if (build.initialOptions.define?.TSUP_FORMAT !== '"esm"') return;
      mkdirSync('dist', { recursive: true });
      const notices = [...folders].sort().map(noticeOf);
      writeFileSync('dist/THIRD-PARTY-NOTICES.md', ['# Libraries in this build\n', ...notices].join('\n'));
    });
  },
});
