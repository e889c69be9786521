import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'yaml';

export type Format = 'chat' | 'responses' | 'messages' | 'gemini' | 'converse';

/** One recorded call to a model. */
export interface Exchange {
  file: string;
  host: string;
  format: Format;
  stream: boolean;
  status: number;
  type: string;
  body: Buffer;
}

const FORMATS: [RegExp, Format][] = [
  [/\/chat\/completions$/, 'chat'],
  [/\/responses$/, 'responses'],
  [/\/messages$|[rR]awPredict$/, 'messages'],
  [/:(streamG|g)enerateContent$/, 'gemini'],
  [/\/converse(-stream)?$/, 'converse'],
];

/** Ruby writes bytes as `!binary`, where YAML has `!!binary`. */
const RUBY_BINARY = { tag: '!binary', resolve: (text: string) => Buffer.from(text, 'base64') };

/** The calls to a model in a folder of cassettes, as Python's and Ruby's VCR record them. */
export function* exchangesIn(folder: string): Generator<Exchange> {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!/\.ya?ml$/.test(entry.name)) continue;
    const path = join(entry.parentPath, entry.name);
    const cassette = parse(readFileSync(path, 'utf8'), {
      customTags: [RUBY_BINARY],
      maxAliasCount: -1,
      logLevel: 'error',
    });
    for (const { request, response } of cassette?.interactions ?? cassette?.http_interactions ?? []) {
      const [address = ''] = String(request?.uri).split('?');
      const format = FORMATS.find(([path]) => path.test(address))?.[1];
      if (!format || !/post/i.test(request.method)) continue;
      const type = String(
        Object.entries(response.headers).find(([name]) => /^content-type$/i.test(name))?.[1] ?? '',
      );
      const bytes = Buffer.from(
        response.parsed_body ? JSON.stringify(response.parsed_body) : (response.body?.string ?? ''),
      );
      yield {
        file: relative(folder, path),
        host: /^(?:https?:\/\/)?([^/]+)/.exec(address)?.[1] ?? '',
        format,
        type,
        status: Number(response.status.code),
        stream: /event-?stream/.test(type),
        body: bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes,
      };
    }
  }
}
