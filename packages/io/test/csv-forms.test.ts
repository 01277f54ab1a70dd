import { describe, expect, test, vi } from 'vitest';
import { encode } from './csv-support.ts';
import { bf } from './engine.ts';

function read(input, options = {}) {
  const notices = [];
  const columns = bf.readCsv(input, { ...options, onNotice: (notice) => notices.push(notice) }).toColumns();
  return { columns, notices, codes: notices.map(({ code }) => code) };
}

const failure = (input, options) => {
  try {
    return read(input, options);
  } catch (error) {
    return error;
  }
};

const CLEAN = 'id,name,price\n1,tea,1.5\n2,,12.25\n3,rye bread,-4\n';
const TABLE = { id: [1, 2, 3], name: ['tea', null, 'rye bread'], price: [1.5, 12.25, -4] };
const EUROPEAN = CLEAN.replaceAll(',', ';').replaceAll('.', ',');

describe('a file as people save it gives the clean table', () => {
  test.each([
    ['as it is', CLEAN, []],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n'), []],
    ['CR', CLEAN.replaceAll('\n', '\r'), []],
    ['mixed line ends', CLEAN.replace('\n', '\r').replace('\n', '\r\n'), []],
    ['a byte order mark', `\ufeff${CLEAN}`, []],
    ['no final newline', CLEAN.trimEnd(), []],
    ['blank and space-only lines', `\n \n${CLEAN.replaceAll('\n', '\n\n \t\n')}`, []],
    ['separator-only rows around it', `,,\n${CLEAN},,\n,,`, ['EMPTY_ROWS_SKIPPED']],
    ['a trailing separator', CLEAN.replaceAll('\n', ',\n'), []],
    ['a trailing separator in the header only', CLEAN.replace('\n', ',\n'), []],
    ['semicolons', CLEAN.replaceAll(',', ';'), ['SEPARATOR']],
    ['tabs', CLEAN.replaceAll(',', '\t'), ['SEPARATOR']],
    ['pipes', CLEAN.replaceAll(',', '|'), ['SEPARATOR']],
    ['a sep= line', `sep=:\r\n${CLEAN.replaceAll(',', ':')}`, ['SEPARATOR']],
    ['a space after every separator', CLEAN.replaceAll(',', ', ').replace('tea', '"tea"'), ['SPACE_AFTER_SEPARATOR']],
    ['no such space before a quote', CLEAN.replaceAll(',', ', ').replace(' tea', '"tea"'), ['SPACE_AFTER_SEPARATOR']],
    ['spaces around names and numbers', ' id , name ,price \n 1 ,tea, 1.5\n2,,12.25 \n3,rye bread,-4', []],
    ['every field quoted', CLEAN.replace(/^.+$/gm, (line) => `"${line.replaceAll(',', '","')}"`), ['ALL_QUOTED']],
    [
      'every field quoted, with decimal commas alone as numbers',
      '"id";"name";"price"\n"1,0";"tea";"1,5"\n"2,0";"";"12,25"\n"3,0";"rye bread";"-4,0"\n',
      ['SEPARATOR', 'ALL_QUOTED', 'DECIMAL_COMMA'],
    ],
    ['a title with as many commas as the header', `Prices, north, May 2024\n${CLEAN}`, ['TITLE_SKIPPED']],
    ['a title with more commas', `Exported: today, by Ann, v2, final\n${CLEAN}`, ['TITLE_SKIPPED']],
    ['decimal commas', EUROPEAN, ['SEPARATOR', 'DECIMAL_COMMA']],
    ['decimal commas and tabs', EUROPEAN.replaceAll(';', '\t'), ['SEPARATOR', 'DECIMAL_COMMA']],
    ['a title', `Prices\n${CLEAN}`, ['TITLE_SKIPPED']],
    ['a title padded with separators', `Prices in May,,\n,,\n${CLEAN}`, ['TITLE_SKIPPED']],
    [
      'a title with a comma above semicolons',
      `Prices, May\n\n${EUROPEAN}`,
      ['SEPARATOR', 'TITLE_SKIPPED', 'DECIMAL_COMMA'],
    ],
    ['export details', `Report\nExported,2024-05-01\nRows,3\n\n${CLEAN}`, ['TITLE_SKIPPED']],
    ['more details than rows', `Shop,North\nTill,4\nFrom,May\nTo,June\nBy,Ann\nRows,3\n\n${CLEAN}`, ['TITLE_SKIPPED']],
    ['remarks', `# made by a tool, version 2, build 7, beta\n${CLEAN}`, ['TITLE_SKIPPED']],
  ])('%s', (_, input, codes) => {
    expect(read(input)).toMatchObject({ columns: TABLE, codes });
    expect(Object.keys(read(input).columns)).toEqual(Object.keys(TABLE));
  });

  test('details as wide as the table, and a title above text', () => {
    expect(read('Exported:,today\n\nname,age\nAnn,3\nBo,4\n').columns).toEqual({ name: ['Ann', 'Bo'], age: [3, 4] });
    expect(read('Staff,\nname,city\nAnn,Oslo\nBo,Rome\n').columns).toEqual({
      name: ['Ann', 'Bo'],
      city: ['Oslo', 'Rome'],
    });
  });

  test.each(['People\n', 'People,,\n', '"Source","Census",\n\n"Updated","2024-01-01",\n\n'])(
    'names that are years or dates, under %j',
    (title) => {
      expect(read(`${title}land,2020,2021\nNO,5,6\nSE,10,11\n`).columns).toEqual({
        land: ['NO', 'SE'],
        2020: [5, 10],
        2021: [6, 11],
      });
      expect(read(`${title}land,1/22/20,1/23/20\nNO,5,6\n`).columns).toEqual({
        land: ['NO'],
        '1/22/20': [5],
        '1/23/20': [6],
      });
    },
  );

  test('details above a table of text', () => {
    expect(read('Exported,2024-05-01\n,\nname,city\nAnn,Oslo\nBo,Rome\n').columns.city).toEqual(['Oslo', 'Rome']);
    expect(read('Exported,2024-05-01\n\nname,city\nAnn,Oslo\nBo,Rome\n').columns.city).toEqual(['Oslo', 'Rome']);
  });

  test.each([
    ['land,2020,2021\nNO,5,6\n\nOther,n.d.,n.d.\nSE,1,2\nDK,3,4\n', 4],
    ['Q1: name,Q2: city,Q3: land\n,,\nAnn,Oslo,NO\nBo,Rome,IT\n', 3],
    ['name,best of 2020\n,\nAnn,tea\nBo,Rye\nCy,Oat\n', 4],
    ['x,"a|b"\n', 0],
    ['name,2020\nAnn,1\n,\nBo,n.d.\nCy,2\nDi,3\n', 5],
    ['Name:,City:\n,\nann,oslo\nBo,Rome\nCy,Lima\n', 4],
    ['at: utc,n\n\nsoon,n.d.\n\nlate,1\n\nnow,2\n', 3],
    ['name, score\nAnn,n.d.\nBo,3\nCy,4\n', 3],
  ])('the header of %j is no title', (input, rows) => {
    expect(bf.readCsv(input, { onNotice() {} }).shape[0]).toBe(rows);
  });

  test('the time zone changes nothing', () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    const { at } = read('at\n2024-03-01 12:00\n31/12/2024\n', { parseDates: 'at' }).columns;
    vi.unstubAllEnvs();
    expect(at).toEqual([new Date('2024-03-01T12:00Z'), new Date('2024-12-31T00:00Z')]);
  });

  test('text keeps its spaces, and a single column its separators', () => {
    expect(read('a,b\n1, x \n2, y\n').columns.b).toEqual([' x ', ' y']);
    expect(read('tags\na;b\nc\nd;e;f\ng\n').columns).toEqual({ tags: ['a;b', 'c', 'd;e;f', 'g'] });
    expect(read('# of items,kind\nfew,tea\nmany,rye\nfew,oat\n').columns['# of items']).toHaveLength(3);
  });

  test('a separator-only row among the data is a row of gaps', () => {
    expect(read('a,b\n1,x\n,\n2,y\n').columns).toEqual({ a: [1, NaN, 2], b: ['x', null, 'y'] });
  });

  test('timestamps are the same instants however they are spelled', () => {
    const spellings = [
      '2024-03-01T12:00:00Z',
      '2024-03-01 12:00:00',
      '2024/3/1 12:00',
      '2024-03-01 14:00+02',
      '2024-03-01T07:00:00 -0500',
      '2024-03-01 12:00 UTC',
    ];
    expect(read(`at\n${spellings.join('\n')}`, { parseDates: 'at' }).columns.at).toEqual(
      spellings.map(() => new Date(spellings[0])),
    );
  });
});

describe('what can mean two things is named', () => {
  test.each([
    ['a;b\n1,234;x\n2,500;y\n', 'AMBIGUOUS_NUMBER', { thousands: ',' }, [1234, 2500]],
    ['a,b\n"1,234",x\n5,y\n', 'AMBIGUOUS_NUMBER', { thousands: ',' }, [1234, 5]],
    ['a;b\n1.234;0,5\n2.500;1\n', 'AMBIGUOUS_NUMBER', { thousands: '.' }, [1234, 2500]],
    ['a;b\n1.234;x\n999;y\n', 'AMBIGUOUS_NUMBER', { thousands: '.' }, [1234, 999]],
    ['a\tb\n1.234\t1.234,5\n', 'AMBIGUOUS_NUMBER', { thousands: '.' }, [1234]],
    ['b,a\nx,#N/A\ny,1\nz,2\n', 'MIXED_COLUMN', { naValues: '#N/A' }, [NaN, 1, 2]],
    ['Who,Size\nb,a\nx,1\ny,2\n', 'UNITS_ROW', { skiprows: 1 }, [1, 2]],
    ['b,a\nx,1\ny,2\nTOTAL SALES,3\n', 'TOTALS_ROW', { nrows: 2 }, [1, 2]],
    ['b,a\nx,1\ny,2\n\nSource: census\n', 'TOTALS_ROW', { nrows: 2 }, [1, 2]],
    ['a,b\n"1,5",x\n2,y\n', 'AMBIGUOUS_NUMBER', { decimal: ',' }, [1.5, 2]],
    ['a,b\n1\u00a0234,x\n5,y\n', 'MIXED_COLUMN', { thousands: ' ' }, [1234, 5]],
    ['a,b\n1,x\n#N/A,y\n3,z\n', 'MIXED_COLUMN', { naValues: '#N/A' }, [1, NaN, 3]],
    ['a,b\nkg,m\n1,2\n3,4\n', 'UNITS_ROW', { skiprows: [1] }, [1, 3]],
    ['b,a\nx,1\ny,2\nTotal,3\n', 'TOTALS_ROW', { nrows: 2 }, [1, 2]],
    ['a\n01/02/2024\n', 'AMBIGUOUS_DATE', { dayfirst: false, parseDates: 'a' }, [new Date('2024-01-02')]],
  ])('%j', (input, code, options, values) => {
    expect(read(input).notices).toContainEqual(
      expect.objectContaining({ code, option: Object.keys(options)[0], ambiguous: true }),
    );
    const settled = read(input, options);
    expect(settled.columns.a).toEqual(values);
    expect(settled.notices.filter(({ ambiguous }) => ambiguous)).toEqual([]);
  });

  test('1.234 among semicolons stays text, unless floats are asked for', () => {
    const text = bf.frame({ a: [1.234, 2.125], b: ['x', 'y'] }).toCsv({ sep: ';' });
    expect(read(text).columns.a).toEqual(['1.234', '2.125']);
    expect(read(text, { dtype: { a: 'float64' } }).columns.a).toEqual([1.234, 2.125]);
    expect(failure('a;b\n2.000;x\n', { dtype: { a: 'int64' } }).code).toBe('AMBIGUOUS_NUMBER');
  });

  test.each([
    ['name\nSmith, Ann\nJones, Bo\nLee, Cy\n', { sep: '\t' }, 3],
    ['tags\na;b\nc;d\ne;f\n', { sep: ',' }, 3],
    ['name,,\nAnn,Oslo,NO\nBo,Rome,IT\n', {}, 2],
    ['id,name\nx,Ann,more\n1,Bo,3\n2,Cy,4\n', { onBadRow() {} }, 0],
    [',2020,,2021,\nregion,q1,q2,q1,q2\nN,1,2,3,4\nS,5,6,7,8\n', {}, 3],
  ])('the first row of %j is not dropped on a guess', (input, options, rows) => {
    expect(failure(input)).toMatchObject({ code: 'AMBIGUOUS_HEADER', message: expect.stringContaining('header: 1') });
    expect(bf.readCsv(input, { ...options, header: 0, onNotice() {} }).shape[0]).toBe(rows);
    expect(bf.readCsv(input, { header: 1, onNotice() {} }).shape[0]).toBe(input.split('\n').length - 3);
  });

  test('another value settles a doubtful one', () => {
    expect(read('a;b\n1,234;0,5\n').columns).toEqual({ a: [1.234], b: [0.5] });
    expect(read('a\n1/2/2024 9:30\n1/13/2024\n', { parseDates: 'a' }).columns.a).toEqual([
      new Date('2024-01-02T09:30Z'),
      new Date('2024-01-13'),
    ]);
    expect(read('a\n01/02/2024\n', { parseDates: 'a' }).columns.a).toEqual(['01/02/2024']);
  });

  test('a notice names the first cell that keeps a column text', () => {
    expect(read('a\n1\n2\nn.d.\n4\n?\n').notices).toMatchObject([
      { column: 'a', line: 4, message: expect.stringContaining('"n.d."') },
    ]);
  });
});

describe('dtypes come from every value', () => {
  const rows = 40_000;
  test.each([
    ['1.50', 'x', 'string', '1.50', 'x'],
    ['+1', '007', 'string', '+1', '007'],
    ['TRUE', '2', 'string', 'TRUE', '2'],
    ['NA', 'FR', 'string', 'NA', 'FR'],
    ['', 'x', 'string', null, 'x'],
    ['1', '0.5', 'float64', 1, 0.5],
    ['-1', '-9223372036854775808', 'bigint64', -1n, -(2n ** 63n)],
    ['1', '18446744073709551615', 'biguint64', 1n, 2n ** 64n - 1n],
    ['1', '18446744073709551616', 'string', '1', '18446744073709551616'],
    ['-1', '9223372036854775808', 'string', '-1', '9223372036854775808'],
    ['0.5', '9007199254740993', 'string', '0.5', '9007199254740993'],
  ])('%j, then %j in the last row', (usual, last, dtype, first, final) => {
    const column = bf.readCsv(`a,b\n${`${usual},k\n`.repeat(rows)}${last},k\n`, { onNotice() {} }).col('a');
    expect([column.dtype, column.length, column.get(0), column.get(rows)]).toEqual([dtype, rows + 1, first, final]);
  });

  test('rows wider than a window, and text that repeats', () => {
    const long = 'é"\n'.repeat(500_000);
    const df = bf.readCsv(`a,b\n${'1,ash\n2,\n3,elm\n'.repeat(500)}4,"${long.replaceAll('"', '""')}"\n5,fir\n`);
    expect(df.col('b').toArray()).toEqual([...Array(500).fill(['ash', null, 'elm']).flat(), long, 'fir']);
  });

  test.each([50, 30_000])('a column that starts with gaps and has %i values at the end', (count) => {
    const values = Array.from({ length: 60_000 }, (_, i) => (i % 100 === 0 || i >= 60_000 - count ? i : NaN));
    const df = bf.readCsv(`a,b\n${values.map((value) => `${value === value ? value : ''},k`).join('\n')}\n,\n`);
    expect(df.col('a').equals(bf.series(values, { name: 'a' }))).toBe(true);
    expect(df.data[0].presence !== null).toBe(count === 50);
  });

  test('a wide table of text, which has windows of its own size', () => {
    const cell = (row, field) => ((row + field) % 7 === 0 ? '' : `w${(row * field) % 50}`);
    const lineOf = (text) => Array.from({ length: 2100 }, (_, field) => text(field)).join();
    const rows = Array.from({ length: 700 }, (_, row) => row);
    const df = bf.readCsv(
      [lineOf((field) => `c${field}`), ...rows.map((row) => lineOf((field) => cell(row, field)))].join('\n'),
    );
    expect(df.col('c2099').toArray()).toEqual(rows.map((row) => cell(row, 2099) || null));
  });

  test('names are made distinct', () => {
    expect(bf.readCsv(',a,a,a.1\n1,2,3,4\n').columns).toEqual(['Unnamed: 0', 'a', 'a.2', 'a.1']);
  });
});

describe('bad input is refused with its line and cause', () => {
  test.each([
    ['a,b\n1,2\n3,4,5\n', {}, 'EXTRA_FIELDS', 3],
    ['a,b\nx,y,z\np,q,r\n', {}, 'EXTRA_FIELDS', 2],
    ['a,b\n1,2\n3,4,5\n6,7,8\n9,10,11\n', {}, 'EXTRA_FIELDS', 3],
    ['name,note\nAnn,hi\nBo,hi,there\nCy,ho\n', {}, 'EXTRA_FIELDS', 3],
    ['price\n1,5\n2,5\n', {}, 'EXTRA_FIELDS', 2],
    ['a,b\n"x\r\ny",1\n2,"z\n', {}, 'UNCLOSED_QUOTE', 4],
    ['a,b\n"5" nail,1\n', {}, 'STRAY_QUOTE', 2],
    ['a,b;c\nx,y;z\n', {}, 'AMBIGUOUS_SEPARATOR', undefined],
    ['a\n1\n\n300\n', { dtype: 'int8' }, 'BAD_CAST', 4],
    ['a\n-1\n', { dtype: 'biguint64' }, 'BAD_CAST', 2],
    ['a\n{\n', { dtype: 'json' }, 'BAD_CAST', 2],
    ['a\nsoon\n', { parseDates: 'a' }, 'BAD_CAST', 2],
    ['a;b\n1,234;x\n', { dtype: { a: 'float64' } }, 'AMBIGUOUS_NUMBER', 2],
    [Buffer.from('a\nok\ncafé\n', 'latin1'), {}, 'BAD_ENCODING', 3],
    [Buffer.from('\ufeffa,b\n1,2\n', 'utf16le'), {}, 'BAD_ENCODING', 1],
    [Buffer.from('a,b\n1,2\n', 'utf16le'), {}, 'BAD_ENCODING', 1],
    ['a\n\ud800\n', {}, 'BAD_ENCODING', 2],
    [encode('PK\x03\x04rest'), {}, 'UNSUPPORTED_FORMAT', undefined],
    ['a,b,c\n', { maxColumns: 2 }, 'LIMIT_EXCEEDED', 1],
    [`a\n"${'x'.repeat(200)}"\n`, { maxRowBytes: 100 }, 'LIMIT_EXCEEDED', 2],
    ['x'.repeat(200), { maxRowBytes: 100 }, 'LIMIT_EXCEEDED', 1],
    [' \n', {}, 'EMPTY_INPUT', undefined],
    [Buffer.from('a,b\né,1\n1,2,é\n', 'latin1'), {}, 'BAD_ENCODING', 2],
    ['a\n1\n', { delimiter: ';' }, 'BAD_OPTION', undefined],
    ['a\n1\n', { sep: '::' }, 'BAD_OPTION', undefined],
    ['a\n1\n', { dtype: { b: 'int8' } }, 'UNKNOWN_COLUMN', undefined],
  ])('case %#', (input, options, code, line) => {
    const error = failure(input, options);
    expect([error.code, error.line]).toEqual([code, line]);
  });

  test('onBadRow sets rows aside, and may itself read CSV', () => {
    const bad = [];
    const onBadRow = (row) =>
      bad.push({
        ...row,
        fields: bf.readCsv(`${row.text}\n`.repeat(40), { header: null, quotechar: null }).columns.length,
      });
    const { columns, codes } = read(`a,b\n1,2,3\n"x"y,1\n${'4,5\n'.repeat(40)}`, { onBadRow });
    expect([columns.a, codes]).toEqual([Array(40).fill(4), ['BAD_ROWS']]);
    expect(bad).toMatchObject([
      { line: 2, text: '1,2,3', code: 'EXTRA_FIELDS', fields: 3 },
      { line: 3, text: '"x"y,1', code: 'STRAY_QUOTE', fields: 2 },
    ]);
  });

  test('padding cannot blow a small file up', () => {
    const header = Array.from({ length: 2000 }, (_, i) => `c${i}`).join();
    expect(failure(`${header}\n${'1\n'.repeat(100_000)}`).code).toBe('LIMIT_EXCEEDED');
  });

  test('encoding names any other encoding', () => {
    expect(read(Buffer.from('\ufeffé,b\n1,2\n', 'utf16le'), { encoding: 'utf-16le' }).columns).toEqual({
      é: [1],
      b: [2],
    });
    expect(read(Buffer.from('a\ncafé\n', 'latin1'), { encoding: 'windows-1252' }).columns).toEqual({ a: ['café'] });
  });
});

describe('a table in a Markdown code block', () => {
  const fenced = (text) => `\`\`\`csv\n${text}\`\`\`\n`;

  test.each([
    ['with numbers', fenced(CLEAN), {}, 6],
    ['with CRLF and no last line end', fenced(CLEAN).trim().replaceAll('\n', '\r\n'), {}, 6],
    ['between sentences', `Here it is:\n\n${fenced(CLEAN)}\nAnything else?`, {}, 8],
    ['with tildes', `~~~\n${EUROPEAN}~~~\n`, {}, 6],
    ['that is long', fenced(`a,b\n${'1,2\n'.repeat(50_000)}`), {}, 50_003],
    ['whose first fence is skipped', fenced(CLEAN), { skiprows: 1 }, 6],
    ['with given names', fenced('1,2\n'), { names: ['a', 'b'] }, 1],
    ['of one column', fenced('a\n1\n2\n'), {}, 1],
    ['of words', fenced('name,city\nann,rome\nbo,oslo\n'), {}, expect.any(Number)],
  ])('%s is refused by its fence', (_, text, options, line) => {
    expect(failure(text, options)).toMatchObject({ code: 'CODE_FENCE', line });
  });

  test('gives the clean table if the closing fence is set aside or never reached', () => {
    expect(read(fenced(CLEAN), { onBadRow: () => {} }).columns).toEqual(TABLE);
    expect(read(fenced(CLEAN), { nrows: 3 }).columns).toEqual(TABLE);
  });

  test('a fence may be a value', () => {
    for (const columns of [{ a: ['```', 'x'] }, { a: ['```', 'x'], b: [null, 'y'] }])
      expect(read(bf.frame(columns).toCsv()).columns).toEqual(columns);
    expect(read('a,b\nx,y\n"```"\n').columns.a).toEqual(['x', '```']);
  });
});
