import { fileURLToPath } from 'node:url';
import fc from 'fast-check';

fc.configureGlobal({ seed: 20270102 });

// No test may reach a real provider or spend a real key, whatever the developer's shell holds.
for (const name of Object.keys(process.env)) {
  if (/_API_KEY$|_BASE_URL$|^(AWS|GOOGLE)_|^(https?|all)_proxy$/i.test(name)) delete process.env[name];
}
// Nor may a cloud's library look for credentials at a metadata service.
Object.assign(process.env, { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' });
// Node 20 reads every root certificate at start-up when this is set, which doubles the time that it takes.
delete process.env.NODE_EXTRA_CA_CERTS;

// A worker runs this file once for each test file, so the flag may be there already.
const preload = `--require ${JSON.stringify(fileURLToPath(new URL('short-process.cjs', import.meta.url)))}`;
const { NODE_OPTIONS = '' } = process.env;
if (!NODE_OPTIONS.includes(preload)) process.env.NODE_OPTIONS = `${NODE_OPTIONS} ${preload}`;
