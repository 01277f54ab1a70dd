export { ipv4 } from './plugin.ts';
export type { Ipv4Series } from './plugin.ts';
export { inSubnet } from './subnets.ts';
