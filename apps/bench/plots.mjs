import { writeFileSync } from 'node:fs';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

/** The results in the text that `--json` wrote. */
export const readResults = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Draws a plot into docs/images. */
export function savePlot(name, options) {
  const svg = Plot.plot({ document: parseHTML('<html></html>').document, ...options });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', 'background: white; color: #222; font-size: 13px');
  writeFileSync(new URL(`../../docs/images/${name}`, import.meta.url), `${svg.outerHTML}\n`);
}
