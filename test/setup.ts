import fc from 'fast-check';

fc.configureGlobal({ seed: 20270102 });

// No test may reach a real provider or spend a real key, whatever the developer's shell holds.
for (const name of Object.keys(process.env)) {
  if (/_API_KEY$|_BASE_URL$|^(AWS|GOOGLE)_|^(https?|all)_proxy$/i.test(name)) delete process.env[name];
}
// Nor may a cloud's library look for credentials at a metadata service.
Object.assign(process.env, { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' });
