export * from './areas';
export * from './case';
export * from './numbers';
export * from './text';
