export * from './areas';
export * from './numbers';
export * from './text';
