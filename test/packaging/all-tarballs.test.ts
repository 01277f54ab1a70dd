import { checkBundle } from './bundle-checks.ts';
import { tarballOf } from './install.ts';
import { workspaces } from './workspaces.ts';

checkBundle(() => workspaces.map(({ name }) => tarballOf(name)), ['bundle', 'packages']);
