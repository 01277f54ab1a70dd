/**
 * The building blocks of plugins, for those who have only the bundle installed.
 * @module
 */
export * from '@blockframe/core/kit';
