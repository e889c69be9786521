import type { Fields, Label } from '../../cases/case.ts';
import type { CaseInput } from '../../models/model.ts';

/** One of the things that a case offers to pick from. */
export interface Item {
  id: string;
  name?: string;
  price?: number;
  fields?: Fields;
  label?: Label;
}

/** An item as a template or the user's code sees it: never with a label, group or standing. */
export interface ShownItem {
  /** Its position in this request, from 1. */
  n: number;
  id: string;
  name: string;
  price?: number;
  [field: string]: Fields[string] | undefined;
}

/** An input with the other variables that a template or a parser can read in a case of any kind. */
export interface TemplateInput extends CaseInput {
  candidates: ShownItem[];
  policy: string | null;
}
