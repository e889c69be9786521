// How each provider writes a reply, a stream and its errors. A reply is `{ text, stop, usage, toolCall }`,
// where `stop` is complete, truncated, refused, or a word to be sent as it is.

const events = (chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
const halves = (text = '') => [text.slice(0, 3), text.slice(3)].filter(Boolean);
const word = (stop, words) => (stop in words ? words[stop] : stop);

function chatCompletions(errors) {
  const finish = ({ stop, toolCall }) =>
    word(stop, {
      complete: toolCall ? 'tool_calls' : 'stop',
      truncated: 'length',
      refused: 'content_filter',
    });
  const counts = ({ input, cached, reasoning, output }) => ({
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens_details: { reasoning_tokens: reasoning },
  });
  const calls = (call) =>
    call && [
      {
        index: 0,
        id: 'c1',
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.input) },
      },
    ];
  const chunk = (delta, finish_reason = null) => ({
    model: 'version-1',
    choices: [{ index: 0, delta, finish_reason }],
  });
  return {
    keyHeader: 'authorization',
    promptOf: (body) => body.messages.at(-1).content,
    whole: (reply) => ({
      model: 'version-1',
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: reply.text || null, tool_calls: calls(reply.toolCall) },
          finish_reason: finish(reply),
        },
      ],
      usage: counts(reply.usage),
    }),
    stream: (reply) => ({
      output: events([
        chunk({ role: 'assistant', content: '' }),
        ...halves(reply.text).map((content) => chunk({ content })),
        ...(reply.toolCall ? [chunk({ tool_calls: calls(reply.toolCall) })] : []),
      ]),
      ending: [
        ...events([chunk({}, finish(reply)), { choices: [], usage: counts(reply.usage) }]),
        'data: [DONE]\n\n',
      ],
    }),
    streamError: events([{ error: { message: 'The server had an error', type: 'server_error' } }]),
    errors: {
      tooLong: error(400, "This model's maximum context length is 8192 tokens.", {
        code: 'context_length_exceeded',
      }),
      rateLimited: {
        ...error(429, 'Rate limit reached', { code: 'rate_limit_exceeded' }),
        headers: { 'retry-after': '2' },
      },
      outOfQuota: error(429, 'You exceeded your current quota', { type: 'insufficient_quota' }),
      wrongKey: (key) => error(401, `Incorrect API key provided: ${key}`, { code: 'invalid_api_key' }),
      wrongModel: error(404, 'The model does not exist', { code: 'model_not_found' }),
      ...errors,
    },
  };
}

function error(status, message, more) {
  return { status, body: { error: { message, ...more } } };
}

function anthropic() {
  const failure = (status, type, message, more) => ({
    status,
    body: { type: 'error', error: { type, message, ...more } },
  });
  const finish = ({ stop, toolCall }) =>
    word(stop, { complete: toolCall ? 'tool_use' : 'end_turn', truncated: 'max_tokens', refused: 'refusal' });
  const counts = ({ input, cached, reasoning, output }) => ({
    input_tokens: input - cached,
    cache_read_input_tokens: cached,
    output_tokens: output,
    output_tokens_details: { thinking_tokens: reasoning },
  });
  const message = { id: 'm1', type: 'message', role: 'assistant', model: 'version-1' };
  const block = ({ text, toolCall }) =>
    toolCall ? { type: 'tool_use', id: 'c1', ...toolCall } : { type: 'text', text };
  const deltas = ({ text, toolCall }) =>
    toolCall
      ? halves(JSON.stringify(toolCall.input)).map((partial_json) => ({
          type: 'input_json_delta',
          partial_json,
        }))
      : halves(text).map((part) => ({ type: 'text_delta', text: part }));
  return {
    keyHeader: 'x-api-key',
    promptOf: (body) => body.messages.at(-1).content[0].text,
    whole: (reply) => ({
      ...message,
      content: [block(reply)],
      stop_reason: finish(reply),
      usage: counts(reply.usage),
    }),
    stream: (reply) => ({
      output: events([
        {
          type: 'message_start',
          message: { ...message, content: [], usage: { ...counts(reply.usage), output_tokens: 1 } },
        },
        {
          type: 'content_block_start',
          index: 0,
          content_block: block({ text: '', toolCall: reply.toolCall && { ...reply.toolCall, input: {} } }),
        },
        ...deltas(reply).map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      ]),
      ending: events([
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: finish(reply) }, usage: counts(reply.usage) },
        { type: 'message_stop' },
      ]),
    }),
    streamError: events([failure(500, 'api_error', 'The server had an error').body]),
    errors: {
      tooLong: failure(400, 'invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'),
      rateLimited: {
        ...failure(429, 'rate_limit_error', 'Too many requests'),
        headers: { 'retry-after': '2' },
      },
      outOfQuota: failure(429, 'rate_limit_error', 'Limit reached', {
        details: { error_code: 'enforced_spend_limit_reached' },
      }),
      wrongKey: (key) => failure(401, 'authentication_error', `invalid x-api-key ${key}`),
      wrongModel: failure(404, 'not_found_error', 'model: nonesuch'),
    },
  };
}

function google() {
  const failure = (code, status, message, details) => error(code, message, { code, status, details });
  const parts = ({ text, toolCall }) =>
    toolCall ? [{ functionCall: { name: toolCall.name, args: toolCall.input } }] : [{ text }];
  const ending = ({ stop, usage }, content) => ({
    candidates: [
      { content, finishReason: word(stop, { complete: 'STOP', truncated: 'MAX_TOKENS', refused: 'SAFETY' }) },
    ],
    usageMetadata: {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output - usage.reasoning,
      thoughtsTokenCount: usage.reasoning,
    },
    modelVersion: 'version-1',
  });
  const quota = (quotaId) => ({
    '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
    violations: [{ quotaId }],
  });
  const retry = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '2s' };
  const exceeded = 'You exceeded your current quota, please check your plan and billing details.';
  return {
    keyHeader: 'x-goog-api-key',
    promptOf: (body) => body.contents.at(-1).parts[0].text,
    whole: (reply) =>
      ending(reply, reply.text || reply.toolCall ? { role: 'model', parts: parts(reply) } : undefined),
    stream: (reply) => ({
      output: events(
        (reply.toolCall ? [reply] : halves(reply.text).map((text) => ({ text }))).map((piece) => ({
          candidates: [{ content: { role: 'model', parts: parts(piece) } }],
        })),
      ),
      ending: events([ending(reply)]),
    }),
    streamError: events([failure(500, 'INTERNAL', 'The server had an error').body]),
    errors: {
      tooLong: failure(
        400,
        'INVALID_ARGUMENT',
        'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
      ),
      rateLimited: failure(429, 'RESOURCE_EXHAUSTED', exceeded, [
        quota('GenerateRequestsPerMinutePerProject'),
        retry,
      ]),
      outOfQuota: failure(429, 'RESOURCE_EXHAUSTED', exceeded, [
        quota('GenerateRequestsPerDayPerProject'),
        retry,
      ]),
      wrongKey: (key) =>
        failure(400, 'INVALID_ARGUMENT', `API key not valid: ${key}`, [{ reason: 'API_KEY_INVALID' }]),
      wrongModel: failure(404, 'NOT_FOUND', 'models/nonesuch is not found for API version v1beta'),
    },
  };
}

/** Ollama has no word for a refusal, and counts neither cached nor reasoning tokens apart. */
function ollama() {
  const lines = (chunks) => chunks.map((chunk) => `${JSON.stringify(chunk)}\n`);
  const chunk = (content, call) => ({
    model: 'version-1',
    message: {
      role: 'assistant',
      content,
      tool_calls: call && [{ function: { name: call.name, arguments: call.input } }],
    },
    done: false,
  });
  const ending = ({ stop, usage }) => ({
    done: true,
    done_reason: word(stop, { complete: 'stop', truncated: 'length' }) ?? undefined,
    prompt_eval_count: usage.input,
    eval_count: usage.output,
  });
  return {
    keyHeader: 'authorization',
    streamType: 'application/x-ndjson',
    promptOf: (body) => body.messages.at(-1).content,
    whole: (reply) => ({ ...chunk(reply.text, reply.toolCall), ...ending(reply) }),
    stream: (reply) => ({
      output: lines(
        reply.toolCall ? [chunk('', reply.toolCall)] : halves(reply.text).map((text) => chunk(text)),
      ),
      ending: lines([{ ...chunk(''), ...ending(reply) }]),
    }),
    streamError: lines([{ error: 'The server had an error' }]),
    errors: {
      tooLong: { status: 400, body: { error: 'the input length exceeds the context length' } },
      rateLimited: { status: 429, body: { error: 'too many requests' }, headers: { 'retry-after': '2' } },
      outOfQuota: { status: 402, body: { error: 'payment required' } },
      wrongKey: (key) => ({ status: 401, body: { error: `unauthorized: ${key}` } }),
      wrongModel: { status: 404, body: { error: "model 'nonesuch' not found" } },
    },
  };
}

export const WIRE_FORMATS = {
  openai: chatCompletions(),
  azure: {
    ...chatCompletions({
      wrongModel: error(404, 'The API deployment does not exist.', { code: 'DeploymentNotFound' }),
    }),
    keyHeader: 'api-key',
  },
  openrouter: chatCompletions({
    tooLong: error(400, "This endpoint's maximum context length is 8192 tokens.", { code: 400 }),
    outOfQuota: error(402, 'Insufficient credits', { code: 402 }),
    wrongModel: error(400, 'nonesuch is not a valid model ID', { code: 400 }),
  }),
  compatible: chatCompletions({
    tooLong: error(400, 'request (300 tokens) exceeds the available context size (256 tokens)', {
      type: 'exceed_context_size_error',
    }),
  }),
  anthropic: anthropic(),
  google: google(),
  ollama: ollama(),
};
