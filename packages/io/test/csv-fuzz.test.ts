import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { encode, readInBlocks, readStreamed, readWhole } from './csv-support.ts';

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const PROPERTIES = 3;
const settings = {
  ...(seconds
    ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: (1000 * seconds) / PROPERTIES }
    : { numRuns: 120 }),
  ...(process.env.SEED && { seed: Number(process.env.SEED) }),
};
const fuzz = (title, property) =>
  test(title, { timeout: 1000 * seconds + 120_000 }, async () => {
    const run = await fc.check(property, settings);
    if (run.failed) throw new Error(fc.defaultReportMessage(run), { cause: run.errorInstance });
    if (seconds) console.log(`${run.numRuns} cases`);
  });

/** `isDeepStrictEqual` is much faster, and `expect` explains a difference. */
const expectSame = (got, wanted) => isDeepStrictEqual(got, wanted) || expect(got).toEqual(wanted);

const PIECES = [
  'a',
  'word',
  'é',
  '😀',
  ' ',
  '"',
  '""',
  ',',
  ';',
  '\t',
  '\n',
  '\r',
  '\r\n',
  '1',
  "'",
  '=',
  'x'.repeat(37),
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));
const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 3000 })), {
  minLength: 1,
  maxLength: 4,
});
const blockBytes = fc.integer({ min: 20, max: 4000 });
const mutations = fc.oneof(
  fc.constant([]),
  fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...encode('",;\n\r 0.-'), null, 0xc3)), { maxLength: 3 }),
);

function mutate(bytes, edits) {
  const list = [...bytes];
  for (const [at, removed, added] of edits)
    list.splice(at % (list.length + 1), removed, ...(added === null ? [] : [added]));
  return Uint8Array.from(list);
}

/** The bytes of a table, whose rows are repeated so that it spans many vectors. */
const tables = (cellsOfColumn) =>
  fc.array(cellsOfColumn, { minLength: 2, maxLength: 5 }).chain((columns) =>
    fc
      .record({
        sep: fc.constantFrom(',', ';', '\t'),
        repeats: fc.constantFrom(1, 1, 3, 30),
        lastEnd: fc.boolean(),
        rows: fc.array(fc.tuple(fc.tuple(...columns), fc.nat(31), fc.constantFrom('\n', '\n', '\r\n', '\r')), {
          minLength: 1,
          maxLength: 12,
        }),
      })
      .map(({ sep, repeats, lastEnd, rows }) => {
        const field = (cell, forced) =>
          forced || /["\r\n]/.test(cell) || cell.includes(sep) ? `"${cell.replaceAll('"', '""')}"` : cell;
        const lines = rows.map(
          ([cells, quoted, end]) => cells.map((cell, i) => field(cell, (quoted >> i) & 1)).join(sep) + end,
        );
        const body = lines.flatMap((line) => Array(repeats).fill(line)).join('');
        const names = columns.map((_, i) => `c${i}`);
        return { sep, names, body: lastEnd ? body : body.replace(/\r?\n$|\r$/, '') };
      }),
  );

/** Rows by csv-parse, under our rules for blank, short and long rows. Undefined where the two define no common result. */
function referenceRows(bytes, sep, width) {
  const source = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  const cast = (value, { quoting }) => (value === '' && !quoting ? null : { value, quoting });
  const rows = parse(source, {
    delimiter: sep,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    cast,
  });
  const filled = rows.filter((row) => row.length > 1 || (row[0] && (row[0].quoting || /[^ \t]/.test(row[0].value))));
  const kept = filled.filter((row) => row.slice(width).every((cell) => !cell?.value));
  const refused = filled.length - kept.length;
  while (kept.at(-1)?.every((cell) => cell === null)) kept.pop();
  return { refused, columns: Array.from({ length: width }, (_, i) => kept.map((row) => row[i]?.value ?? null)) };
}

fuzz(
  'fields agree with csv-parse on valid and mutated input',
  fc.asyncProperty(tables(fc.constant(text)), mutations, sizes, async ({ sep, names, body }, edits, chunkSizes) => {
    const data = mutate(encode(body), edits);
    const bytes = Uint8Array.from([...encode(`${names.join(sep)}\n`), ...data]);
    const reading = readStreamed(bytes, { sep, header: 0, dtype: 'string', escapeFormulas: false }, chunkSizes);
    let wanted;
    try {
      wanted = referenceRows(data, sep, names.length);
    } catch (error) {
      if (error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
        return void (await expect(reading).rejects.toMatchObject({ code: 'BAD_ENCODING' }));
      const { badRows } = await reading;
      // A quote inside an unquoted field, and blanks after a closing one, are errors to csv-parse alone.
      const lenient = error.code === 'INVALID_OPENING_QUOTE' || /got "[ \t]"/.test(error.message);
      return void expect(lenient || badRows.length > 0).toBe(true);
    }
    const { values, badRows } = await reading;
    expectSame({ columns: values, refused: badRows.length }, wanted);
  }),
);

const digits = (most) => fc.stringMatching(new RegExp(`^[1-9][0-9]{0,${most}}$`));
const signed = (numbers) => fc.tuple(fc.constantFrom('', '', '-', '+'), numbers).map((parts) => parts.join(''));
const decimals = signed(
  fc.oneof(
    fc
      .tuple(fc.oneof(fc.constantFrom('0', ''), digits(12)), fc.stringMatching(/^0{0,4}[0-9]{1,19}$/))
      .map((parts) => parts.join('.')),
    fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }).map((value) => value.toExponential()),
    digits(14),
  ),
);

fuzz(
  'numbers agree with Number()',
  fc.asyncProperty(
    fc.array(decimals, { minLength: 20, maxLength: 60 }),
    fc.constantFrom('.', ','),
    async (cells, decimal) => {
      const { values } = await readWhole(encode(`x\n${cells.join('\n').replaceAll('.', decimal)}`), {
        sep: ';',
        decimal,
      });
      expectSame(values[0], cells.map(Number));
    },
  ),
);

const ODD = [
  '',
  '',
  'NA',
  ' ',
  'n.d.',
  '007',
  '1,234',
  '1.234',
  '1,5',
  'true',
  "'=1",
  '01/02/2024',
  '13/02/2024',
  'Total',
  '-0',
  '1 234',
];
const mostly = (usual) => fc.oneof({ weight: 12, arbitrary: usual }, fc.constantFrom(...ODD));
const typedCells = fc.constantFrom(
  ...[
    signed(digits(4)),
    signed(digits(20)),
    decimals,
    fc.constantFrom('true', 'FALSE'),
    fc.constantFrom(...ODD),
    fc.constant(''),
    text,
  ].map(mostly),
);
const someOptions = fc.record(
  {
    nrows: fc.nat(50),
    skiprows: fc.array(fc.integer({ min: 1, max: 20 })),
    naValues: fc.constant(['n.d.']),
    comment: fc.constant('='),
    thousands: fc.constant(' '),
  },
  { requiredKeys: [] },
);

fuzz(
  'neither chunks nor blocks change the table, its notices or its bad rows',
  fc.asyncProperty(
    tables(typedCells),
    mutations,
    fc.oneof(fc.constant({}), someOptions),
    sizes,
    blockBytes,
    async (table, edits, options, chunkSizes, size) => {
      const bytes = mutate(encode(`${table.names.join(table.sep)}\n${table.body}`), edits);
      const settled = (reading) =>
        reading.catch((error) =>
          error.name === 'BlockframeError' ? { code: error.code, line: error.line } : Promise.reject(error),
        );
      const whole = await settled(readWhole(bytes, options));
      expectSame(await settled(readStreamed(bytes, options, chunkSizes)), whole);
      expectSame(await settled(readInBlocks(bytes, options, chunkSizes, size)), whole);
    },
  ),
);
