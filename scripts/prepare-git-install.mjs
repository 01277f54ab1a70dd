// npm runs `prepare` when another project installs this repository by its git URL, which needs the bundle built.
// It also runs it after every install in a checkout, which needs nothing.
import { realpathSync } from 'node:fs';
import { turbo } from './turbo.mjs';

const installingProject = process.env.npm_config_local_prefix;
const isCheckout = installingProject !== undefined && realpathSync(installingProject) === realpathSync('.');
if (!isCheckout) turbo('blockframe#build //#build:declarations');
