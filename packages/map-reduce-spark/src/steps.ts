// What the scripts are told and what they report. All of it is plain data.
import type { Notice, Options } from '@blockframe/core';
import type { BadRow, CsvLayout } from '@blockframe/io';
import type { Schema } from '@blockframe/map-reduce';

export interface InputFile {
  readonly path: string;
  /** A hash of its path, size and time, by which Spark's rows name it. */
  readonly id: string;
  readonly size: number;
  readonly format: string;
  /** For its reader, without the callbacks. */
  readonly options: Options;
}

/** One of Spark's splits of a text file, moved so that it holds whole records. */
export interface Span {
  /** The start of its first record, which lies in the split before. */
  readonly carried: Uint8Array;
  /** Its own bytes: those that Spark sends, and the part of them that is used. */
  readonly size: number;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  /** For NDJSON, the number of documents before it. */
  readonly document: number;
  /** For CSV. */
  readonly layout?: CsvLayout;
}

/** A file, or a span of one. */
export interface FilePiece {
  readonly file: InputFile;
  readonly span?: Span;
  /** What the scan of all the text settled on. */
  readonly schema?: unknown;
  readonly firstRow?: number;
}

/** Rows of the caller's frame, as Arrow within an uploaded file. */
export interface FramePiece {
  readonly upload: string;
  readonly offset: number;
  readonly length: number;
  readonly firstRow: number;
}

/** The pieces of the input, in order, by the `source` of their rows. */
export type Pieces<Piece = FilePiece | FramePiece> = ReadonlyMap<string, Piece>;

export interface Reading {
  readonly blockBytes: number;
  /** Whether malformed rows are set aside. */
  readonly keepsBadRows: boolean;
}

export interface Scan {
  readonly layout: unknown;
  readonly summaries: readonly unknown[];
  readonly rows: number;
  readonly badRows: readonly BadRow[];
  readonly notices: readonly Notice[];
}

export interface Work {
  readonly params: object;
  readonly budget: number;
  /** The size of the result's blocks. */
  readonly resultBytes: number;
}

export interface SurveyStep {
  readonly kind: 'survey';
  /** By id, with the dialect that each CSV file is taken to have. */
  readonly files: ReadonlyMap<string, { file: InputFile; dialect?: CsvLayout['dialect'] }>;
}

export interface ScanStep extends Reading {
  readonly kind: 'scan';
  readonly pieces: Pieces<FilePiece>;
}

export interface MapStep extends Reading, Work {
  readonly kind: 'map';
  readonly pieces: Pieces;
  /** The `part` of each partition; none when the job has no shuffle. */
  readonly parts: readonly number[];
}

export interface ReduceStep extends Work {
  readonly kind: 'reduce';
  readonly tagged: boolean;
  readonly pieceCount: number;
}

/** Turns the result's blocks into rows that Spark can write. */
export interface ExportStep {
  readonly kind: 'export';
  readonly schema: Schema;
}

export type Step = SurveyStep | ScanStep | MapStep | ReduceStep | ExportStep;
