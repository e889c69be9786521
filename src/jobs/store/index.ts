export { type ExportedStore, type ExportStoreOptions, exportStore } from './export.ts';
export { type MergedStores, type MergeStoresOptions, mergeStores } from './merge.ts';
export { type PrunedStore, type PruneStoreOptions, pruneStore } from './prune.ts';
