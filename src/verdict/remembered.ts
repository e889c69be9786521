/** The rule asks the same of one list of pairs many times, and never changes a list. So each answer is worked out once. */
export function remembered<List extends object, Result>(
  work: (list: List) => Result,
): (list: List) => Result {
  const known = new WeakMap<List, Result>();
  return (list) => {
    if (!known.has(list)) known.set(list, work(list));
    return known.get(list) as Result;
  };
}
