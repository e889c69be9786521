export type { SearchFunction } from '../../golden/freeze/module-source.ts';
export { type ExportOptions, type ExportResult, exportTable } from './export-table.ts';
export { type FreezeOptions, type FreezeResult, freeze } from './freeze.ts';
export { type ImportOptions, type ImportResult, importTable } from './import-table.ts';
