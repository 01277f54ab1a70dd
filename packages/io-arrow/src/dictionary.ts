import { makeColumn, perArrayType, takeColumn, toDictionary } from '@blockframe/core/kit';
import type { Column, Positions } from '@blockframe/core/kit';

const allWithin = /* @__PURE__ */ perArrayType((codes: Positions, size: number): boolean => {
  for (let i = 0; i < codes.length; i++) if (codes[i] < 0 || codes[i] >= size) return false;
  return true;
});

export function checkCodes(codes: Positions, size: number): void {
  if (!allWithin(codes, size)) throw new Error('a code is outside its dictionary');
}

/** A coded column of the values that `codes` pick. A file's dictionary, unlike ours, may repeat a value or hold gaps. */
export function lookUpCodes(dictionary: Column, codes: Positions): Column {
  const distinct = toDictionary(dictionary);
  const usable = distinct.values.length === dictionary.length && codes.constructor === distinct.codes!.constructor;
  if (!usable || dictionary.codes) return takeColumn(distinct, codes);
  return makeColumn({ ...dictionary, codes: codes as Column['codes'] });
}
