import { AwsV4Signer } from 'aws4fetch';
import { InputError, messageOf } from '../../errors.ts';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, providerFetch } from '../ai-sdk.ts';
import type { Endpoint } from '../endpoint.ts';
import { readVariable } from '../headers.ts';
import { awsRegion } from '../regions.ts';
import type { Environment, ModelSettings } from '../settings.ts';
import { optionalPackage } from './optional-package.ts';
import { withThinkingInLimit } from './thinking.ts';

const EMPTY_REPLY =
  '{"output":{"message":{"role":"assistant","content":[]}},"stopReason":"end_turn","usage":{"inputTokens":0,"outputTokens":0,"totalTokens":0}}';

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** Amazon Bedrock's Converse API. */
export async function createAdapter(
  { name, baseUrl }: Endpoint,
  settings: ModelSettings,
  env: Environment,
): Promise<Adapter> {
  const { createAmazonBedrock } = await optionalPackage(
    settings.model,
    '@ai-sdk/amazon-bedrock@4',
    () => import('@ai-sdk/amazon-bedrock'),
  );
  let find: Promise<() => Promise<Credentials>> | undefined;
  return withThinkingInLimit('reasoningConfig', {
    emptyReply: EMPTY_REPLY,
    connect(post) {
      // With a stand-in key the provider looks for no credentials, so a request can be built without any.
      const provider = createAmazonBedrock({
        baseURL: baseUrl.replace(/\/$/, ''),
        apiKey: 'none',
        fetch: providerFetch(post),
      });
      return askLanguageModel(provider(name), 'bedrock');
    },
    whyUnsupported: ({ topK }) =>
      topK === undefined
        ? undefined
        : "Converse has no topK, which goes in options.additionalModelRequestFields under the model's own name",
    signIn: {
      remedy: 'check your AWS credentials, and that they may use this model in this region',
      async headers(url, body, redact) {
        const region = awsRegion(settings, env);
        find ??= credentialSource(settings.model, env);
        const credentials = await (await find)();
        redact.add(credentials.accessKeyId, credentials.secretAccessKey, credentials.sessionToken);
        const signed = await new AwsV4Signer({
          ...credentials,
          url,
          body,
          method: 'POST',
          service: 'bedrock',
          region,
        }).sign();
        return Object.fromEntries(signed.headers);
      },
    },
  });
}

/** Keys in the environment, or else the AWS SDK's own chain: profiles, single sign-on and roles. It renews what expires. */
async function credentialSource(model: string, env: Environment): Promise<() => Promise<Credentials>> {
  const read = (name: string) => readVariable(env, `AWS_${name}`);
  const [accessKeyId, secretAccessKey] = [read('ACCESS_KEY_ID'), read('SECRET_ACCESS_KEY')];
  if (accessKeyId && secretAccessKey)
    return async () => ({ accessKeyId, secretAccessKey, sessionToken: read('SESSION_TOKEN') });
  const lack = `${model} needs a key. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_BEARER_TOKEN_BEDROCK, in the environment or in .env.`;
  const { defaultProvider } = await optionalPackage(
    `${lack} Using a profile or a role`,
    '@aws-sdk/credential-provider-node',
    () => import('@aws-sdk/credential-provider-node'),
  );
  const chain = defaultProvider({
    profile: read('PROFILE'),
    filepath: read('SHARED_CREDENTIALS_FILE'),
    configFilepath: read('CONFIG_FILE'),
  });
  return () =>
    chain().catch((error) => {
      throw new InputError(`${lack} No profile or role gave one: ${messageOf(error)}`);
    });
}
