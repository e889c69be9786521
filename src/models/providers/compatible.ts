import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import { valueAt } from '../../text/dotted-path.ts';
import { parseJson } from '../../text/parse-json.ts';
import { type Adapter, type Post, responseOf } from '../adapter.ts';
import { askLanguageModel, EMPTY_COMPLETION, editingBody, providerFetch } from '../ai-sdk.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { Rejection } from '../rejection.ts';

/** Any server that speaks Chat Completions. Options go into the body under their own names. */
export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const url = urlUnder(baseUrl, '/chat/completions');
  return {
    emptyReply: EMPTY_COMPLETION,
    connect(post) {
      const model = new OpenAICompatibleChatLanguageModel(name, {
        provider: 'compatible',
        url: () => url,
        headers: () => ({}),
        fetch: providerFetch(withArguments(withOlderSchemaForm(post))),
        includeUsage: true,
        supportsStructuredOutputs: true,
      });
      const ask = askLanguageModel(model, 'compatible');
      // The adapter drops top-k, which OpenAI lacks but llama.cpp, vLLM and OpenRouter take.
      return ({ topK, ...request }, options) =>
        ask(
          topK === undefined ? request : { ...request, options: { ...request.options, top_k: topK } },
          options,
        );
    },
  };
}

/** OpenRouter leaves `arguments` out of a call that has none, and the adapter would refuse the whole reply. */
function withArguments(post: Post): Post {
  return async (url, request) => {
    const response = await post(url, request);
    if (!request.body.includes('"tools":') || request.body.includes('"stream":true')) return response;
    const text = await response.text();
    const body = parseJson(text);
    const calls = valueAt(body, 'choices[0].message.tool_calls');
    if (!Array.isArray(calls)) return responseOf(text);
    for (const call of calls) call.function = { arguments: '{}', ...call.function };
    return responseOf(JSON.stringify(body));
  };
}

/** llama-cpp-python takes a schema only beside `json_object`, and says so. */
function withOlderSchemaForm(post: Post): Post {
  const older = editingBody(post, (body) => {
    const schema = valueAt(body, 'response_format.json_schema.schema');
    if (schema) body.response_format = { type: 'json_object', schema };
  });
  let send = post;
  return (url, request) => {
    const first = send;
    return first(url, request).catch((error: unknown) => {
      if (first === older || !(error instanceof Rejection) || !/'text' or 'json_object'/.test(error.body))
        throw error;
      send = older;
      return older(url, request);
    });
  };
}
