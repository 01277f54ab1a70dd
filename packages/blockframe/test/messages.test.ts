import { BlockframeError } from '@blockframe/core/kit';
import { expect, it, onTestFinished, vi } from 'vitest';
import { printError, withoutToken } from '../src/cli/messages.ts';

it('hides the token of a Spark address that was typed in the wrong place', () => {
  expect(withoutToken("unknown option '--sparks=sc://spark/;Token=a%3Db;user_id=me'")).toBe(
    "unknown option '--sparks=sc://spark/;Token=***;user_id=me'",
  );
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => {
    printed.mockRestore();
    process.exitCode = undefined;
  });
  const file = 'sc://spark/;token=secret';
  printError(new BlockframeError('FILE_NOT_FOUND', `${file} does not exist.`, { file }));
  expect(printed).toHaveBeenCalledWith(expect.stringContaining('sc://spark/;token=*** does not exist.'));
});
