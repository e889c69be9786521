export function countErrors(reply, labels) {
  const accepted = new Set(JSON.parse(reply).accept);
  const errors = { falseAccepts: 0, misses: 0 };
  for (let index = 0; index < labels.length; index++) {
    if (labels[index] === 'r' && accepted.has(index + 1)) errors.falseAccepts++;
    if (labels[index] === 'a' && !accepted.has(index + 1)) errors.misses++;
  }
  return errors;
}
