import { createEngine } from '@blockframe/core';
import { io } from '@blockframe/io';
import { jsonNormalizePlugin } from '@blockframe/json-normalize';
import { mapReducePlugin } from '../src/index.ts';

const url = { name: 'url', base: 'string', encode: (url: URL) => url.href, decode: (href: string) => new URL(href) };

export const bf = createEngine(mapReducePlugin(), jsonNormalizePlugin(), io(), {
  name: 'url',
  dtypes: { url },
} as never);

export const total = (batch, name: string): number =>
  batch
    .col(name)
    .toArray()
    .reduce((sum, value) => sum + value, 0);
