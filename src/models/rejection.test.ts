import { expect, test } from 'vitest';
import { Rejection, rejectionInBody, replyToRejection } from './rejection.ts';

test.each(['\ufffd\ufffd', 'the prompt is too long \ufffd'])(
  "llama.cpp's 500 for the output %j is invalid",
  (output) => {
    const error = { code: 500, message: `Failed to parse input at pos 22: ${output}`, type: 'server_error' };
    for (const rejection of [new Rejection(500, JSON.stringify({ error })), rejectionInBody(error)]) {
      expect(replyToRejection(rejection, {}, { model: 'compatible:m' })).toMatchObject({ status: 'invalid' });
    }
  },
);
