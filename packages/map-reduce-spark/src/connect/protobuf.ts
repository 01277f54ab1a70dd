// Only the wire format is taken from protobufjs, since the rest of it generates code from strings.
import protobuf from 'protobufjs/minimal.js';

/** The fields of a message that we use: each one's number and type, and whether it repeats. */
export interface Shape {
  readonly [field: string]: readonly [number: number, type: 'string' | 'bytes' | 'integer' | Shape, repeats?: true];
}

type Value<Type> = Type extends Shape
  ? Message<Type>
  : Type extends 'string'
    ? string
    : Type extends 'bytes'
      ? Uint8Array
      : number;

export type Message<S extends Shape> = {
  [Field in keyof S]?: S[Field][2] extends true ? readonly Value<S[Field][1]>[] : Value<S[Field][1]>;
};

const VARINT = 0;
const DELIMITED = 2;

export function encode<S extends Shape>(shape: S, message: Message<S>): Buffer {
  const writer = protobuf.Writer.create();
  for (const [field, given] of Object.entries(message as Record<string, unknown>)) {
    const [number, type] = shape[field];
    for (const value of given === undefined ? [] : [given].flat()) {
      writer.uint32((number << 3) | (type === 'integer' ? VARINT : DELIMITED));
      if (type === 'integer') writer.int64(value as number);
      else if (type === 'string') writer.string(value as string);
      else writer.bytes(type === 'bytes' ? (value as Uint8Array) : encode(type, value as object));
    }
  }
  return writer.finish() as Buffer;
}

export function decode<S extends Shape>(shape: S, bytes: Uint8Array): Message<S> {
  const reader = protobuf.Reader.create(bytes);
  const message: Record<string, unknown> = {};
  const read = (type: Shape[string][1]): unknown => {
    if (type === 'integer') return protobuf.util.LongBits.from(reader.int64()).toNumber();
    if (type === 'string') return reader.string();
    return type === 'bytes' ? reader.bytes() : decode(type, reader.bytes());
  };
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const field = Object.keys(shape).find((name) => shape[name][0] === tag >>> 3);
    if (field === undefined) reader.skipType(tag & 7);
    else if (shape[field][2]) ((message[field] ??= []) as unknown[]).push(read(shape[field][1]));
    else message[field] = read(shape[field][1]);
  }
  return message as Message<S>;
}
