#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addDescribe } from './cli/commands/describe.ts';
import { addInfo } from './cli/commands/info.ts';
import { addMapReduce } from './cli/commands/map-reduce.ts';
import { addPrepare } from './cli/commands/prepare.ts';
import { printError, printable, withoutToken } from './cli/messages.ts';

const program = new Command('blockframe')
  .description('Turns raw event logs into small, typed tables.')
  .version(manifest.version)
  .configureOutput({ outputError: (text, write) => write(withoutToken(printable(text))) });
for (const add of [addPrepare, addInfo, addDescribe, addMapReduce]) add(program);

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? undefined : printError(error)));

await program.parseAsync().catch(printError);
