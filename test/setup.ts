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
