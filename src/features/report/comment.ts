import { IncompleteError, InputError, messageOf } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { createHttp, type Http, type HttpRequest, readBody } from '../../models/http.ts';
import type { Environment } from '../../models/settings.ts';
import { digest } from '../../text/digest.ts';

const PAGE_SIZE = 100;
const MOST_PAGES = 100;

export interface CommentOptions {
  /** A Markdown file, such as `report` writes. */
  file: string;
  pullRequest: number;
  /** Tells apart several reports on one pull request. */
  key?: string;
  /** Holds GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_TOKEN. Default: the process's. */
  env?: Environment;
}

export interface Commented {
  action: 'created' | 'updated';
  url: string;
}

interface Comment {
  id: number;
  body?: string;
  html_url: string;
  user?: { login: string; type: string };
}

/**
 * Keeps one comment on a GitHub pull request up to date.
 *
 * @example
 * const { url } = await comment({ file: 'comment.md', pullRequest: 12 });
 */
export async function comment({ env = process.env, ...options }: CommentOptions): Promise<Commented> {
  const http = createHttp(env);
  return writeComment(options, env, http).finally(http.close);
}

async function writeComment(
  { file, pullRequest, key = '' }: CommentOptions,
  env: Environment,
  http: Http,
): Promise<Commented> {
  const [api, repository, token] = ['GITHUB_API_URL', 'GITHUB_REPOSITORY', 'GITHUB_TOKEN'].map((name) => {
    const value = env[name]?.trim();
    if (!value || /\s/.test(value))
      throw new InputError(`Commenting needs the environment variable ${name}.`);
    return value;
  });
  const send = async (method: HttpRequest['method'], path: string, body?: unknown) => {
    try {
      const response = await http.send(`${api}${path}`, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          accept: 'application/vnd.github+json',
          'content-type': 'application/json',
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(30_000),
        maxBytes: Number.POSITIVE_INFINITY,
      });
      return { status: response.status, text: String(await readBody(response)) };
    } catch (error) {
      throw new IncompleteError(`GitHub cannot be reached: ${messageOf(error)}`);
    }
  };
  const issues = async <T>(method: HttpRequest['method'], path: string, body?: unknown): Promise<T> => {
    const { status, text } = await send(method, `/repos/${repository}/issues/${path}`, body);
    if (status < 300) return JSON.parse(text);
    const hint =
      status >= 400 && status < 500 ? ' The token needs the permission "pull-requests: write".' : '';
    throw new (hint ? InputError : IncompleteError)(`GitHub answered ${status}.${hint}`);
  };

  const marker = `<!-- mihenk ${digest(key).replaceAll('-', '_')} -->`;
  const body = `${marker}\n${readText(file)}`;
  // A workflow's own token has no user; it writes as a bot. Anyone else's comment is left alone.
  const self = await send('GET', '/user');
  const login = self.status < 300 ? JSON.parse(self.text).login : undefined;
  const isOurs = ({ body, user }: Comment) =>
    body?.startsWith(marker) && (login ? user?.login === login : user?.type === 'Bot');

  for (let page = 1; page <= MOST_PAGES; page++) {
    const comments = await issues<Comment[]>(
      'GET',
      `${pullRequest}/comments?per_page=${PAGE_SIZE}&page=${page}`,
    );
    const ours = comments.find(isOurs);
    if (ours)
      return {
        action: 'updated',
        url: (await issues<Comment>('PATCH', `comments/${ours.id}`, { body })).html_url,
      };
    if (comments.length < PAGE_SIZE) break;
  }
  return {
    action: 'created',
    url: (await issues<Comment>('POST', `${pullRequest}/comments`, { body })).html_url,
  };
}
