import { expect, test } from 'vitest';
import { replyToRejection } from './failure.ts';
import { innerRejection, Rejection } from './wire/rejection.ts';

test.each(['\ufffd\ufffd', 'the prompt is too long \ufffd'])(
  "llama.cpp's 500 for the output %j is invalid",
  (output) => {
    const error = { code: 500, message: `Failed to parse input at pos 22: ${output}`, type: 'server_error' };
    for (const rejection of [new Rejection(500, JSON.stringify({ error })), innerRejection(error)]) {
      expect(replyToRejection(rejection, {}, { model: 'compatible:m' })).toMatchObject({ status: 'invalid' });
    }
  },
);
