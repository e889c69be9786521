import type { GoogleAuth } from 'google-auth-library';
import { InputError, messageOf } from '../../errors.ts';
import type { Adapter, Post } from '../adapter.ts';
import { editingBody } from '../ai-sdk.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { readVariable } from '../headers.ts';
import { googleLocation, googleProject } from '../regions.ts';
import type { Environment, ModelSettings } from '../settings.ts';
import { messagesAdapter } from './anthropic.ts';
import { createAdapter as geminiAdapter } from './google.ts';
import { optionalPackage } from './optional-package.ts';

/** Gemini or Claude on Google's Vertex AI. Each keeps its own format there, under another address and sign-in. */
export function createAdapter(endpoint: Endpoint, settings: ModelSettings, env: Environment): Adapter {
  const { name, baseUrl } = endpoint;
  const project = googleProject(settings, env);
  if (!project && !endpoint.key) {
    throw new InputError(
      `${settings.model} needs a Google Cloud project. Add "project" to the variant, or set GOOGLE_CLOUD_PROJECT.`,
    );
  }
  const scope = project
    ? `/projects/${encodeURIComponent(project)}/locations/${googleLocation(settings, env)}`
    : '';
  const adapter = name.startsWith('claude')
    ? claudeAdapter(name, urlUnder(baseUrl, `${scope}/publishers/anthropic/models/${name}`))
    : geminiAdapter({ ...endpoint, baseUrl: urlUnder(baseUrl, `${scope}/publishers/google`) });
  let opening: Promise<GoogleAuth> | undefined;
  return {
    ...adapter,
    signIn: {
      remedy: 'check your Google credentials, and that they may use Vertex AI in this project',
      async headers(_url, _body, redact) {
        opening ??= openAuth(settings.model, project, env);
        const headers = await (await opening).getRequestHeaders().catch((error) => {
          throw new InputError(
            `${settings.model} needs a key. Run \`gcloud auth application-default login\`, or set ` +
              `GOOGLE_APPLICATION_CREDENTIALS in the environment or in .env. ${messageOf(error)}`,
          );
        });
        redact.add(headers.get('authorization')?.replace('Bearer ', ''));
        return Object.fromEntries(headers);
      },
    },
  };
}

/** Google's application default credentials. The library renews the token. */
async function openAuth(model: string, projectId: string | undefined, env: Environment): Promise<GoogleAuth> {
  const library = await optionalPackage(model, 'google-auth-library@10', () => import('google-auth-library'));
  const keyFilename = readVariable(env, 'GOOGLE_APPLICATION_CREDENTIALS');
  const auth = new library.GoogleAuth({
    projectId,
    keyFilename,
    scopes: 'https://www.googleapis.com/auth/cloud-platform',
  });
  // A service account then signs its own token, and asks no other server for one.
  auth.useJWTAccessWithScope = true;
  return auth;
}

function claudeAdapter(name: string, url: string): Adapter {
  const adapter = messagesAdapter(name, url);
  return {
    ...adapter,
    connect: (post) => (request, options) => {
      const routed: Post = (_, sent) =>
        post(`${url}:${options.stream ? 'streamRawPredict' : 'rawPredict'}`, sent);
      const ask = adapter.connect(
        editingBody(routed, (body) =>
          Object.assign(body, { model: undefined, anthropic_version: 'vertex-2023-10-16' }),
        ),
      );
      // Vertex does not take the beta header that native structured output needs.
      return ask({ ...request, options: { structuredOutputMode: 'jsonTool', ...request.options } }, options);
    },
  };
}
