import { timingSafeEqual } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { IncompleteError, InputError, messageOf } from '../errors.ts';
import { builtPath } from '../files/built-path.ts';
import { LIMITS, megabytes } from '../limits.ts';
import type { Api } from './api.ts';

/** Any port, since a tunnel or an editor may forward the workbench to another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const REPLIES_KEPT = 100;
const UPLOAD_BYTES = 100 * 2 ** 20;
const SELF = ["'self'"];
const NONE = ["'none'"];

/** The page and its API, all under /TOKEN/. */
export function createApp(api: Api, token: string): Hono {
  const folder = builtPath('web', 'page');
  const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  const app = new Hono();

  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: NONE,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
        scriptSrc: SELF,
        styleSrc: SELF,
        imgSrc: SELF,
        connectSrc: SELF,
      },
      strictTransportSecurity: false,
    }),
  );
  app.use(async ({ req, header, text }, next) => {
    header('Cache-Control', 'no-store');
    const host = req.header('host') ?? '';
    // Another site can point its own name at 127.0.0.1, but cannot choose the Host or Origin that is sent.
    if (!LOOPBACK_HOST.test(host) || (req.header('origin') ?? `http://${host}`) !== `http://${host}`) {
      return text('The workbench answers only its own page, on this computer.\n', 403);
    }
    if (!same(req.path.split('/')[1] ?? '', token)) {
      return text('This address lacks the current token. Open the one that `mihenk view` printed.\n', 403);
    }
    return next();
  });

  // A page that lost a reply sends the request again under the same name, and gets the same reply.
  const replies = new Map<string, Promise<unknown>>();
  const once = (request: string | undefined, work: () => Promise<unknown>) => {
    if (request === undefined) return work();
    const reply = replies.get(request) ?? work();
    replies.set(request, reply);
    reply.catch(() => replies.delete(request));
    if (replies.size > REPLIES_KEPT) replies.delete(replies.keys().next().value as string);
    return reply;
  };
  const limitTo = (maxSize: number) =>
    bodyLimit({
      maxSize,
      onError: ({ json }) => json({ error: `A request may hold at most ${megabytes(maxSize)}.` }, 413),
    });

  app.post(
    '/:token/api/:name',
    (context, next) =>
      limitTo(context.req.param('name') === 'import' ? UPLOAD_BYTES : LIMITS.replyBytes)(context, next),
    async ({ req, json, notFound }) => {
      const name = req.param('name');
      if (!Object.hasOwn(api, name)) return notFound();
      const input = await req.json().catch(() => undefined);
      try {
        return json({
          result: await once(req.header('idempotency-key'), () => api[name as keyof Api](input as never)),
        });
      } catch (error) {
        // A problem in the user's files is an answer for the page to show, not a failure of the server.
        const expected = error instanceof InputError || error instanceof IncompleteError;
        return json({ error: messageOf(error) }, expected ? 200 : 500);
      }
    },
  );
  app.get('/:token', ({ redirect }) => redirect(`/${token}/`));
  app.get('/:token/*', ({ req, body, notFound }) => {
    const name = req.path.slice(token.length + 2) || 'index.html';
    const bytes = files.get(name);
    return bytes ? body(bytes, 200, { 'Content-Type': getMimeType(name) ?? 'text/plain' }) : notFound();
  });
  return app;
}

function same(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}
