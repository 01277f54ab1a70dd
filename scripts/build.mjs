// Builds every package, with its declarations.
import { turbo } from './turbo.mjs';

turbo('build //#build:declarations "--filter=./packages/*"');
