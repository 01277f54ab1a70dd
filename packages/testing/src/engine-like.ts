export type Storage = 'dense' | 'dictionary' | 'sparse';

/** The part of a Series that the arbitraries use. This package imports no engine, so core can test with it. */
export interface SeriesLike {
  slice(start?: number, end?: number): unknown;
  asStorage(storage: Storage): unknown;
}

export interface EngineLike<S extends SeriesLike = SeriesLike> {
  series(values: never, options?: never): S;
}
