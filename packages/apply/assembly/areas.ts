// Where things lie in memory. Vector loads and stores run up to 32 bytes past their data, so each area has room to spare.
export const TABLE: i32 = 0x400;
export const PATTERN: i32 = 0x1000;
export const REPLACEMENT: i32 = 0x2000;
export const OFFSETS: i32 = 0x3000;
export const RESULTS: i32 = 0x6000;
export const INPUT: i32 = 0x9000;
export const OUTPUT: i32 = 0x50000;
export const CASES: i32 = 0x160000;
