export { type ExportOptions, type ExportResult, exportTable } from './export-table.ts';
export { type ImportOptions, type ImportResult, importTable } from './import-table.ts';
