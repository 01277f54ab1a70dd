import { deepStrictEqual, ok } from 'node:assert';
import { createEngine } from '@blockframe/core';
import { jsonNormalizePlugin } from '@blockframe/json-normalize';
import { test } from 'vitest';
import { assertLikeParsed, fuzz, parsedRecord } from '../../json-normalize/test/json-texts.ts';
import type { JsonTexts } from '../../json-normalize/test/json-texts.ts';
import { cellsOf, cellsOfRows, flatten } from '../../json-normalize/test/model.ts';
import { io } from '../src/index.ts';
import type { JsonLayout } from '../src/json/layout.ts';
import { JsonSplitter } from '../src/json/splitter.ts';

const bf = createEngine(jsonNormalizePlugin(), io());

const expectedCells = (records: (object | null)[]) => cellsOfRows(records.map((record) => flatten(record ?? {}, 0)));

/** Each document with its line, and then the error if there is one. */
function split(bytes: Uint8Array, layout: JsonLayout, nextSize: () => number): unknown[] {
  const splitter = new JsonSplitter({ layout });
  const found: unknown[] = [];
  try {
    for (let at = 0, last = false; !last;) {
      last = at >= bytes.length;
      for (const block of splitter.push(bytes.subarray(at, (at += nextSize())), last)) {
        for (let i = 0; i < block.bounds.length; i += 3) {
          const text = Buffer.from(block.bytes.subarray(block.bounds[i], block.bounds[i + 1])).toString();
          found.push([block.firstRow + i / 3, block.bounds[i + 2], text]);
        }
      }
    }
  } catch (error) {
    found.push((error as Error).message);
  }
  return found;
}

function checkChunks(texts: JsonTexts, text: string, layout: JsonLayout): void {
  const bytes = new TextEncoder().encode(text);
  const most = texts.pick([1, 5, 200]);
  deepStrictEqual(
    split(bytes, layout, () => 1 + texts.below(most)),
    split(bytes, layout, () => bytes.length),
  );
}

function checkLines(texts: JsonTexts): void {
  texts.breaks = false;
  const lines = ['{}', ...texts.some(8, () => (texts.below(4) === 0 ? texts.mutate(texts.object()) : texts.object()))];
  // A brace alone on a line starts a pretty-printed document.
  if (lines.some((line) => /^[ \t]*\{$/.test(line))) return;
  const text = lines.join(texts.pick(['\n', '\r\n', '\r'])) + texts.pick(['', '\n']);
  const bad: unknown[] = [];
  const frame = bf.readNdjson(text, { errors: 'coerce', onBadRow: ({ line }) => bad.push(line) });
  const records = lines.map(parsedRecord);
  deepStrictEqual(
    bad,
    lines.flatMap((line, i) => (records[i] === undefined && !/^[ \t]*$/.test(line) ? [i + 1] : [])),
  );
  assertLikeParsed(cellsOf(frame), expectedCells(records.filter((record) => record !== undefined)));
  deepStrictEqual(cellsOf(bf.readJson(frame.toJson())), cellsOf(frame));
  checkChunks(texts, text, 'lines');
}

function checkList(texts: JsonTexts): void {
  const items = texts.some(8, () => `,${texts.space()}${texts.object()}${texts.space()}`).join('');
  const text = `[{},{}${texts.below(2) === 0 ? texts.mutate(`${items}] `) : `${items}]`}`;
  let records: (object | null | undefined)[] = [undefined];
  try {
    records = (JSON.parse(text) as unknown[]).map((item) =>
      typeof item === 'object' && !Array.isArray(item) ? item : undefined,
    );
  } catch {
    // Then the reader must refuse it too.
  }
  let frame;
  try {
    frame = bf.readJson(text);
  } catch (error) {
    ok((error as Error).name === 'BlockframeError' && records.includes(undefined), error as Error);
  }
  if (frame) {
    ok(!records.includes(undefined));
    assertLikeParsed(cellsOf(frame), expectedCells(records as object[]));
  }
  checkChunks(texts, text, 'list');
}

function checkSequence(texts: JsonTexts): void {
  const documents = ['{\n}', '{}', ...texts.some(6, () => texts.object())];
  const text = documents.join(texts.pick(['', '\n', '\r\n\r\n']));
  assertLikeParsed(cellsOf(bf.readNdjson(text)), expectedCells(documents.map((one) => JSON.parse(one))));
  checkChunks(texts, texts.mutate(text), 'sequence');
}

test('the readers agree with JSON.parse on valid and mutated input, wherever the chunks end', { timeout: 0 }, () =>
  fuzz(600, (texts) => texts.pick([checkLines, checkList, checkSequence])(texts)),
);
