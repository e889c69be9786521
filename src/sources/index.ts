import { inlineFunction } from './function.ts';
import type { SourceKind } from './kind.ts';

/** Every kind of source but variants, which take any side that none of these does. A new one is a file and a line here. */
export const SOURCE_KINDS = [inlineFunction];

type GivenFor<Kind> = Kind extends SourceKind<infer Given> ? Given : never;

/** What a program may give as a side, for one of those kinds. */
export type GivenSource = GivenFor<(typeof SOURCE_KINDS)[number]>;
