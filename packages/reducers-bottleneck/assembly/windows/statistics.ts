// The statistics that share a loop. Each is a constant in the kernel that it is inlined into.

export const SUM = 0;
export const MEAN = 1;
export const VARIANCE = 2;
export const DEVIATION = 3;
export const MIN = 4;
export const MAX = 5;
export const ARGMIN = 6;
export const ARGMAX = 7;
