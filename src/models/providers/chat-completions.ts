/** The smallest reply in OpenAI's Chat Completions format, which four providers share. */
export const EMPTY_COMPLETION = '{"choices":[{"index":0,"message":{},"finish_reason":"stop"}]}';
