import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, realpath, rename, rm, stat, writeFile as writeInPlace } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { onExit } from 'signal-exit';
import { fileError } from './file-error.ts';
import { encodeParts, isGzip } from './formats.ts';
import type { FileOptions, Parts } from './formats.ts';
import { pathOf } from './path.ts';

/**
 * Writes bytes to a temporary file beside `path` and renames it, so that `path` is never half written.
 * A file that is replaced keeps its permissions, and a symbolic link is followed.
 * @example await writeAtomically('report.html', chunks)
 */
export async function writeAtomically(
  path: string | URL,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  const file = pathOf(path);
  const target = await realpath(file).catch(() => file);
  const old = await stat(target).catch(() => undefined);
  const temporary = join(dirname(target), `.blockframe-${randomUUID()}.tmp`);
  // Ctrl-C ends the process without running the catch below.
  const forget = onExit(() => rmSync(temporary, { force: true }));
  try {
    // A pipe or a device must not be replaced by a file.
    if (old && !old.isFile()) return await writeInPlace(target, chunks);
    const handle = await open(temporary, 'wx', old?.mode);
    try {
      if (old) await handle.chmod(old.mode);
      for await (const chunk of chunks) {
        for (let at = 0; at < chunk.length;)
          at += (await handle.write(chunk, at, Math.min(chunk.length - at, 2 ** 30))).bytesWritten;
      }
    } finally {
      await handle.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw fileError(error, 'written', file);
  } finally {
    forget();
  }
}

/**
 * Writes a frame, or its parts, in the format that the extension names. On failure the old file stays whole.
 * @example await writeFile('events.csv.gz', df)
 */
export async function writeFile(path: string | URL, parts: Parts, options: FileOptions = {}): Promise<void> {
  const file = pathOf(path);
  const gzip = isGzip(file, options);
  const chunks = encodeParts(parts, file, options);
  // A generator, so that compression starts only once there is a file to take its output.
  async function* compressed(): AsyncGenerator<Uint8Array> {
    yield* pipeline(chunks, createGzip({ chunkSize: 1 << 18 }), () => undefined);
  }
  await writeAtomically(file, gzip ? compressed() : chunks);
}
