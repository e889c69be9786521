import { readFileSync } from 'node:fs';
import { evalite } from 'evalite';
import { countErrors } from './score.mjs';

const { rules, cases, baseUrl } = JSON.parse(readFileSync('job.json', 'utf8'));

evalite('job', {
  data: cases.map(({ labels, ...input }) => ({ input, expected: labels })),
  // A bare fetch, the lightest client that it can be given.
  async task({ query, products }) {
    const content = `${rules}Term: ${query}\n\nProducts:\n${products}`;
    const response = await fetch(`${baseUrl}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'local', messages: [{ role: 'user', content }] }),
    });
    return (await response.json()).choices[0].message.content;
  },
  scorers: [
    ({ output, expected }) => {
      const errors = countErrors(output, expected);
      return { name: 'passed', score: Number(errors.falseAccepts + errors.misses === 0), metadata: errors };
    },
  ],
});
