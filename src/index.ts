export { IncompleteError, InputError } from './errors.ts';
export * from './jobs/labelling/index.ts';
export * from './jobs/tables/index.ts';
