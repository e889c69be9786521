import { InputError } from '../errors.ts';
import { headerValue, readVariable, resolveHeaders } from './headers.ts';
import { awsRegion, vertexAddress } from './regions.ts';
import { type Environment, httpUrl, type ModelSettings, type Provider, splitModel } from './settings.ts';

export type RemoteProvider = Exclude<Provider, 'builtin'>;

interface Conventions {
  baseUrl?: string | ((settings: ModelSettings, env: Environment) => string);
  /** With no key, the adapter signs in with the cloud's own credentials. */
  signsIn?: true;
  urlVariables: string[];
  keyVariables: string[];
  /** Default: `authorization`, as a bearer token. */
  keyHeader?: string;
  /** The path that follows a bare host name. */
  root?: string;
}

const CONVENTIONS: Record<RemoteProvider, Conventions> = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    urlVariables: ['OPENAI_BASE_URL'],
    keyVariables: ['OPENAI_API_KEY'],
  },
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    urlVariables: ['ANTHROPIC_BASE_URL'],
    keyVariables: ['ANTHROPIC_API_KEY'],
    keyHeader: 'x-api-key',
    root: '/v1',
  },
  google: {
    baseUrl: 'https://generativelanguage.googleapis.com',
    urlVariables: ['GOOGLE_GEMINI_BASE_URL'],
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    keyHeader: 'x-goog-api-key',
    root: '/v1beta',
  },
  azure: {
    urlVariables: ['AZURE_OPENAI_ENDPOINT'],
    keyVariables: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'],
    keyHeader: 'api-key',
  },
  bedrock: {
    baseUrl: (settings, env) => `https://bedrock-runtime.${awsRegion(settings, env)}.amazonaws.com`,
    urlVariables: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME'],
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    signsIn: true,
  },
  vertex: {
    baseUrl: vertexAddress,
    urlVariables: ['GOOGLE_VERTEX_BASE_URL'],
    keyVariables: ['GOOGLE_VERTEX_API_KEY'],
    keyHeader: 'x-goog-api-key',
    root: '/v1',
    signsIn: true,
  },
  openrouter: {
    baseUrl: 'https://openrouter.ai',
    urlVariables: ['OPENROUTER_BASE_URL'],
    keyVariables: ['OPENROUTER_API_KEY'],
    root: '/api/v1',
  },
  // These two can be anyone's server, so they get a key only when `keyVariable` names one.
  ollama: { baseUrl: 'http://127.0.0.1:11434', urlVariables: ['OLLAMA_HOST'], keyVariables: [] },
  compatible: { urlVariables: [], keyVariables: [] },
};

/** Where a model is served, and with what credentials. */
export interface Endpoint {
  provider: RemoteProvider;
  name: string;
  baseUrl: string;
  /** The variable that the key came from, or should come from. */
  keyVariable?: string;
  key?: string;
  /** Fails when a key or a header's variable is missing, so it is asked for only when calling. */
  headers(): Record<string, string>;
}

export function findEndpoint(settings: ModelSettings, env: Environment): Endpoint {
  const { provider, name } = splitModel(settings.model) as { provider: RemoteProvider; name: string };
  const conventions = CONVENTIONS[provider];
  const variables = settings.keyVariable ? [settings.keyVariable] : conventions.keyVariables;
  const keyVariable =
    variables.find((variable) => readVariable(env, variable)) ??
    (conventions.signsIn ? settings.keyVariable : variables[0]);
  const key = keyVariable && readVariable(env, keyVariable);
  const { keyHeader = 'authorization' } = conventions;

  const headers = () => {
    const own = resolveHeaders(settings.headers, env);
    if (!keyVariable || own[keyHeader] || (!key && own.authorization)) return own;
    if (!key) {
      // A key pasted in place of its variable's name must not be printed.
      const named = /^[A-Z_][A-Z\d_]*$/.test(keyVariable)
        ? keyVariable
        : 'the variable that keyVariable names';
      throw new InputError(`${settings.model} needs a key. Set ${named} in the environment or in .env.`);
    }
    const value = headerValue(key, keyVariable);
    return { [keyHeader]: keyHeader === 'authorization' ? `Bearer ${value}` : value, ...own };
  };
  return { provider, name, baseUrl: findBaseUrl(settings, conventions, env), keyVariable, key, headers };
}

function findBaseUrl(settings: ModelSettings, conventions: Conventions, env: Environment): string {
  const variable = conventions.urlVariables.find((name) => readVariable(env, name));
  const inEnvironment = variable && readVariable(env, variable);
  const address = variable === 'OLLAMA_HOST' && inEnvironment ? ollamaAddress(inEnvironment) : inEnvironment;
  const { baseUrl: usual } = conventions;
  const given = settings.baseUrl ?? address ?? (typeof usual === 'function' ? usual(settings, env) : usual);
  if (given === undefined) {
    const or = conventions.urlVariables.map((name) => ` or set ${name}`).join('');
    throw new InputError(`${settings.model} needs the server's address. Add baseUrl to the variant${or}.`);
  }
  if (!httpUrl.safeParse(given).success) {
    throw new InputError(
      `${settings.baseUrl ? 'baseUrl' : variable} must be an http:// or https:// address.`,
    );
  }
  const url = new URL(given);
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  url.pathname = path || (conventions.root ?? '');
  return url.href;
}

/** OLLAMA_HOST is often a bare host, with or without a port. */
function ollamaAddress(host: string): string {
  if (host.includes('://')) return host;
  return `http://${host.replace(/^(0\.0\.0\.0)?(?=:|$)/, '127.0.0.1')}${/:\d+$/.test(host) ? '' : ':11434'}`;
}

/** The address of `path` under a base URL, which may carry a query. */
export function urlUnder(baseUrl: string, path: string, query: Record<string, string> = {}): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}
