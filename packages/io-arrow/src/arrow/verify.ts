// Flechette believes the length of every list in a message, so one damaged byte could make it fill the heap.
// This walks those lists first. The numbers are the places of fields in Arrow's Message, Schema and File tables.
import { viewOf } from '@blockframe/core/kit';
import { MessageHeader, Type } from '@uwdata/flechette/src/constants.js';
import { checkScale } from '../decimal.ts';

const BLOCK_BYTES = 24;

class Verifier {
  private readonly view: DataView;
  /** Lists cannot together be longer than the bytes that hold them, which also ends any cycle. */
  private room: number;

  constructor(bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.room = bytes.length;
  }

  /** Returns where the next message starts, or 0 at the end mark. */
  message(start: number): number {
    const { view } = this;
    const at = view.getInt32(start, true) === -1 ? start + 8 : start + 4;
    const size = view.getUint32(at - 4, true);
    if (size === 0) return 0;
    const message = this.follow(at);
    const kind = view.getUint8(this.field(message, 1));
    const header = this.child(message, 2);
    this.list(message, 4, 4);
    if (kind === MessageHeader.Schema) this.schema(header);
    else this.batch(kind === MessageHeader.DictionaryBatch ? this.child(header, 1) : header);
    const bodySize = this.field(message, 3);
    return at + size + (bodySize && Number(view.getBigUint64(bodySize, true)));
  }

  file(): void {
    const { view } = this;
    const sizeAt = view.byteLength - 10;
    const footer = this.follow(sizeAt - view.getInt32(sizeAt, true));
    this.schema(this.child(footer, 1));
    for (const blocks of [2, 3]) {
      this.list(footer, blocks, BLOCK_BYTES, (block) => this.message(Number(view.getBigInt64(block, true))));
    }
    this.list(footer, 4, 4);
  }

  private schema(schema: number): void {
    this.fields(schema, 1);
    this.list(schema, 2, 4);
  }

  private fields(table: number, place: number): void {
    this.list(table, place, 4, (item) => {
      const field = this.follow(item);
      const type = this.view.getUint8(this.field(field, 2));
      if (type === Type.Union) this.list(this.child(field, 3), 1, 4);
      const scale = type === Type.Decimal && this.field(this.child(field, 3), 1);
      if (scale) checkScale(this.view.getInt32(scale, true));
      this.fields(field, 5);
      this.list(field, 6, 4);
    });
  }

  private batch(batch: number): void {
    this.list(batch, 1, 16);
    this.list(batch, 2, 16);
    this.list(batch, 4, 8);
  }

  private list(table: number, place: number, itemBytes: number, visit?: (item: number) => void): void {
    if (this.field(table, place) === 0) return;
    const start = this.child(table, place);
    const count = this.view.getUint32(start, true);
    if ((this.room -= count * itemBytes) < 0) throw new Error('a message is damaged');
    for (let i = 0; visit && i < count; i++) visit(start + 4 + i * itemBytes);
  }

  /** Where a table holds a field; 0 if it has none. */
  private field(table: number, place: number): number {
    const { view } = this;
    const layout = table - view.getInt32(table, true);
    const offset = 4 + 2 * place < view.getInt16(layout, true) ? view.getInt16(layout + 4 + 2 * place, true) : 0;
    return offset && table + offset;
  }

  private child(table: number, place: number): number {
    const at = this.field(table, place);
    if (at === 0) throw new Error('a message is damaged');
    return this.follow(at);
  }

  private follow(at: number): number {
    return at + this.view.getInt32(at, true);
  }
}

export const verifyFile = (bytes: Uint8Array): void => new Verifier(bytes).file();

export function verifyStream(bytes: Uint8Array): void {
  const verifier = new Verifier(bytes);
  let at = 0;
  do at = verifier.message(at);
  while (at !== 0 && at < bytes.length);
}
