import type { VariantFiles } from '../sources/variant/files.ts';
import { SETTINGS_FILE } from './project.ts';

/** A file that a model may read: a prompt, a system template, a schema, examples or a `dependsOn` file. */
export interface GuardedText {
  file: string;
  text: string;
  /** A Liquid template, of which only its own text and its string literals count. */
  template: boolean;
}

/** Everything of a variant's that could give a holdout case away, apart from its hints. */
export function guardedTexts({
  prompt,
  system,
  schema,
  examples,
  dependsOn,
  settings,
  name,
}: VariantFiles): GuardedText[] {
  const inline = [settings.tools, typeof settings.schema === 'object' && settings.schema].flatMap((value) =>
    value ? [{ file: `${SETTINGS_FILE} (${name})`, text: JSON.stringify(value) }] : [],
  );
  return [
    ...[prompt, system].flatMap((file) => (file ? [{ ...file, template: true }] : [])),
    ...[schema, examples, ...inline, ...dependsOn].flatMap((file) =>
      file ? [{ ...file, template: false }] : [],
    ),
  ];
}

/** What a file itself says, with every line where it was. */
export async function ownText({ text, template }: GuardedText): Promise<string> {
  return template && /\{[{%]/.test(text) ? templateText(text) : unescaped(text);
}

/** JSON and source code may spell "süt" as "s\u00fct", or put "\n" right before it. */
function unescaped(text: string): string {
  return text.replace(/\\u([\da-fA-F]{4})|\\[nrt](?=\p{L})/gu, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)).replace('\n', ' ') : ' ',
  );
}

async function templateText(text: string): Promise<string> {
  const { Tokenizer, TypeGuards } = await import('liquidjs');
  let tokens: ReturnType<InstanceType<typeof Tokenizer>['readTopLevelTokens']>;
  try {
    tokens = new Tokenizer(text).readTopLevelTokens();
  } catch {
    // The syntax error is reported where the template is loaded. Until then all of it counts.
    return text;
  }
  let inComment = false;
  const parts = tokens.map((token) => {
    const source = token.getText();
    const tag = TypeGuards.isTagToken(token) ? token.name : undefined;
    if (tag === 'comment' || tag === 'endcomment') inComment = tag === 'comment';
    if (inComment || tag === '#') return blank(source);
    if (TypeGuards.isHTMLToken(token)) return source;
    return source.replace(/("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*|[^"'#]+/g, (other, literal?: string) =>
      literal ? `"${unescaped(literal.slice(1, -1))}"` : blank(other),
    );
  });
  return parts.join('');
}

function blank(source: string): string {
  return source.replace(/[^\n]+/g, ' ');
}
