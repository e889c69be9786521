import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { isObject, valueAt } from '../../text/dotted-path.ts';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, editingBody, NO_KEY, providerFetch } from '../ai-sdk.ts';
import type { Endpoint } from '../endpoint.ts';
import type { JsonObject, ModelRequest } from '../model.ts';
import { constraintsOf } from '../schema-constraints.ts';

/** The constraints that the adapter keeps when it turns a JSON Schema into Google's own form. */
const KEPT = ['enum', 'const', 'format', 'minLength'];

/** Gemini's API, or with the `provider` `vertex` the same format on Vertex. */
export function createAdapter({ name, baseUrl, provider }: Endpoint): Adapter {
  return {
    emptyReply: '{"candidates":[{"finishReason":"STOP"}]}',
    connect: (post) => (request, options) => {
      const google = createGoogleGenerativeAI({
        name: provider === 'vertex' ? 'google.vertex.chat' : undefined,
        baseURL: baseUrl,
        apiKey: NO_KEY,
        fetch: providerFetch(editingBody(post, (body) => restoreSchemas(body, request))),
      });
      return askLanguageModel(google.chat(name), provider)(request, options);
    },
  };
}

/** A schema that would lose a constraint goes as it was written, in the fields that take JSON Schema. */
function restoreSchemas(body: JsonObject, { schema, tools = [] }: ModelRequest): void {
  const restore = (holder: unknown, key: string, jsonKey: string, written?: JsonObject) => {
    if (!isObject(holder) || constraintsOf(written).every((keyword) => KEPT.includes(keyword))) return;
    Object.assign(holder, { [key]: undefined, [jsonKey]: written });
  };
  restore(body.generationConfig, 'responseSchema', 'responseJsonSchema', schema);
  for (const [index, { parameters }] of tools.entries()) {
    restore(
      valueAt(body, `tools[0].functionDeclarations[${index}]`),
      'parameters',
      'parametersJsonSchema',
      parameters,
    );
  }
}
