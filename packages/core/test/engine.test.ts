import { expect, it } from 'vitest';
import { createEngine } from '../src/index.ts';

const twice = {
  name: 'twice',
  series: { twice: (s) => s.mul(2) },
  functions: { ones: (engine, n) => engine.series(Array(n).fill(1)) },
};

it('gives methods to its own series alone', () => {
  const plain = createEngine();
  const { ones } = plain.use(twice);
  expect(ones(2).twice().twice().toArray()).toEqual([4, 4]);
  expect(plain.series([1]).twice).toBeUndefined();
});

it('names both sides of a clash, and a missing plugin', () => {
  expect(() => createEngine(twice, { ...twice, name: 'again' })).toThrow(
    'Both "twice" and "again" provide the Series member "twice".',
  );
  expect(() => createEngine({ name: 'mine', frame: { select: () => 0 } })).toThrow(/"core" and "mine"/);
  expect(() => createEngine({ name: 'mine', requires: ['twice'] })).toThrow(/"mine" needs plugin "twice"/);
  expect(() => createEngine(() => twice)).toThrow(/Call its factory/);
});

it('carries a custom dtype through operations on rows', () => {
  const url = { name: 'url', base: 'string', encode: (value) => new URL(value).href, decode: (href) => new URL(href) };
  const bf = createEngine({ name: 'urls', dtypes: { url } });
  const links = bf.series(['https://example.com/a', null], { dtype: 'url' });
  const filled = bf.concat([links, links]).fillna(new URL('https://example.com/b')).take([3, 0]);
  expect(filled.dtype).toBe('url');
  expect(filled.toArray().map((link) => link.pathname)).toEqual(['/b', '/a']);
  expect(() => bf.series(['nope'], { dtype: 'url', name: 'link' })).toThrow(
    'Column "link", row 0: "nope" is not a valid url.',
  );
});

it('needs only the required column kernels of a plugin, and never asks its compare for ne', () => {
  const decline = () => undefined;
  const asked = new Set<string>();
  const required = ['within', 'compute', 'choose', 'cast', 'distinct', 'sort', 'order'].map((name) => [name, decline]);
  const columns = { ...Object.fromEntries(required), compare: (operator: string) => void asked.add(operator) };
  const { series } = createEngine({ name: 'few-kernels', kernels: { columns } });
  const [numbers, texts] = [series([-1.25, null]), series(['a', 'b'])];
  expect(numbers.abs().round(1).toArray()).toEqual([1.2, NaN]);
  expect(numbers.isna().toArray()).toEqual([false, true]);
  expect(numbers.ne(-1.25).toArray()).toEqual([false, true]);
  expect(texts.add('!').take([1]).toArray()).toEqual(['b!']);
  expect([...asked]).toEqual(['eq']);
});
