import { createEngine } from '@blockframe/core';
import { expectTypeOf } from 'vitest';
import { readFile } from '../src/node.ts';
import { bf } from './engine.ts';

expectTypeOf(bf.readCsv('a\n1').expect({ a: 'int64' }).toRecords()).toEqualTypeOf<{ a: number }[]>();
expectTypeOf(bf.frame({ a: [1] }).toCsv()).toEqualTypeOf<string>();
expectTypeOf((await readFile(bf, 'a.csv')).toCsv({ sep: ';' })).toEqualTypeOf<string>();

// @ts-expect-error a misspelt option
bf.readCsv('', { delimiter: ';' });
// @ts-expect-error the plugin is not loaded
createEngine().readCsv('');
