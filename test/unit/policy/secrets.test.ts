import { expect, test } from 'vitest';
import { looksSecret } from '../../../src/harness/policy/secrets';

test.each(
  `.env .ENV .env.local .env.production.local api/.env prod.env .envrc .dev.vars id_rsa keys/id_ed25519
   server.key certs/tls.pem app.p12 .npmrc .netrc credentials.json config/secrets.yml client_secret_12.json
   .aws/credentials .ssh/work serviceAccountKey.json terraform.tfstate prod.tfvars api\\.env`.split(/\s+/),
)('%s is held back', (path) => expect(looksSecret(path)).toBe(true));

test.each([
  ...`.env~ #.env# .env.~2~ ..env.swp env.bak .envrc.orig server.key.old .npmrc.bak .npmrc~ .secrets.yml.swo
      .id_rsa.swp credentials.json.save .kube/config.backup prod.env.bak.1`.split(/\s+/),
  ...[
    '.env copy',
    '.env copy 2',
    '.env - Copy',
    '.env (1)',
    'credentials (2).json',
    'secrets - Copy (2).yml',
  ],
])('%s is a copy of a secret, and is held back', (path) => expect(looksSecret(path)).toBe(true));

test.each(
  `env bin/env .env.example~ #.env.sample# src/secrets.ts.bak env.js.orig id_rsa.pub~ env.bak/pyvenv.cfg
   .env.example .env.sample .env.local.example example.env .env.template id_rsa.pub env.js src/env.d.ts
   src/secrets.ts docs/secrets.md secrets.example.json keyboard.js package.json secretary.json
   node_modules/pkg/test/server.key .environment/notes.txt`.split(/\s+/),
)('%s is an ordinary file', (path) => expect(looksSecret(path)).toBe(false));
