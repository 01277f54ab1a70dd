import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Starts the browser that CHROMIUM_PATH names, or else the one on the PATH. */
export function launchChromium(args = []) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error('This needs Chromium, on the PATH or named by CHROMIUM_PATH.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
}
