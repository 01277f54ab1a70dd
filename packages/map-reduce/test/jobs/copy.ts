import { bf } from '../engine.ts';

export default bf.defineJob({ engine: bf, mapper: (batch) => batch });
