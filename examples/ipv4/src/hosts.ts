import { BlockframeError, frame, toRecords } from '@blockframe/core';
import type { FileFormat, FrameData, OpenSchema } from '@blockframe/core';

/** A hosts file: on each line an address, then its names. `#` starts a comment. */
export const hostsFormat: FileFormat = {
  extensions: ['.hosts'],

  async read(engine, source): Promise<FrameData> {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await source.bytes());
    const records = text.split('\n').flatMap((line, i) => {
      const [address, ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
      if (address && names.length === 0) {
        throw new BlockframeError(
          'BAD_INPUT',
          `Line ${i + 1} has one field. Give an address and a name, or remove it.`,
        );
      }
      return names.map((name) => ({ address, name }));
    });
    return frame(engine, records, { dtypes: { address: 'ipv4', name: 'string' } });
  },

  async *write(parts): AsyncGenerator<Uint8Array> {
    for await (const part of parts) {
      const lines = toRecords(part as FrameData<OpenSchema>).map(({ address, name }) => {
        if ([address, name].every((field) => /^[^\s#]+$/.test(field ?? ''))) return `${address} ${name}\n`;
        throw new BlockframeError(
          'BAD_INPUT',
          'A hosts file needs an address and a name in each row, with no space or #.',
        );
      });
      yield new TextEncoder().encode(lines.join(''));
    }
  },
};
