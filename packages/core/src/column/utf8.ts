const STEP_BYTES = 1 << 20;

function decodes(bytes: Uint8Array): boolean {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for (let at = 0; at < bytes.length; at += STEP_BYTES) {
      decoder.decode(bytes.subarray(at, at + STEP_BYTES), { stream: at + STEP_BYTES < bytes.length });
    }
    return true;
  } catch {
    return false;
  }
}

let check: ((bytes: Uint8Array) => boolean) | undefined;

/**
 * Whether bytes are valid UTF-8, as a column's text must be. Node tells without making a string.
 * @example isUtf8(Uint8Array.of(0xff)) // false
 */
export const isUtf8 = (bytes: Uint8Array): boolean =>
  (check ??= globalThis.process?.getBuiltinModule?.('node:buffer').isUtf8 ?? decodes)(bytes);
