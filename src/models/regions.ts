import { InputError } from '../errors.ts';
import { readVariable } from './headers.ts';
import type { Environment, ModelSettings } from './settings.ts';

const firstSet = (env: Environment, ...names: string[]) =>
  names.map((name) => readVariable(env, name)).find(Boolean);

export function awsRegion({ model, region }: ModelSettings, env: Environment): string {
  const found = region ?? firstSet(env, 'AWS_REGION', 'AWS_DEFAULT_REGION');
  if (found) return found;
  throw new InputError(`${model} needs a region. Add "region: us-east-1" to the variant, or set AWS_REGION.`);
}

export function googleProject({ project }: ModelSettings, env: Environment): string | undefined {
  return project ?? firstSet(env, 'GOOGLE_CLOUD_PROJECT', 'GOOGLE_VERTEX_PROJECT');
}

export function googleLocation({ region }: ModelSettings, env: Environment): string {
  return region ?? firstSet(env, 'GOOGLE_CLOUD_LOCATION', 'GOOGLE_VERTEX_LOCATION') ?? 'global';
}

export function vertexAddress(settings: ModelSettings, env: Environment): string {
  const location = googleLocation(settings, env);
  if (location === 'eu' || location === 'us') return `https://aiplatform.${location}.rep.googleapis.com`;
  return `https://${location === 'global' ? '' : `${location}-`}aiplatform.googleapis.com`;
}
