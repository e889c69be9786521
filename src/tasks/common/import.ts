/** What a merge did. */
export interface Tally {
  /** The file's rows, without repeats. */
  listed: number;
  /** Candidates and checks that the set did not have. */
  added: number;
  /** Candidates already in the set that got their first label. */
  labelled: number;
  /** Candidates and answer cases whose name, price, fields or group changed. */
  updated: number;
  /** Each label or check that the file contradicts, in words. The merge replaces them. */
  replaced: string[];
}
