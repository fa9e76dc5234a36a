/** Copies that are meant to be committed: `.env.example`, `secrets.sample.json`. */
const TEMPLATE = /(^|[._-])(example|sample|template|tmpl|dist|defaults?|schema)([._-]|$)/;

/** Code about secrets is not a secret: `.env.d.ts`, `.env.test.js`. */
const SOURCE_CODE = /\.([cm]?[jt]sx?|md)$/;

const SECRET_NAMES = [
  /^\.env([._-].*|rc)?$|\.env$|^\.dev\.vars(\..*)?$|^\.flaskenv$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)$/,
  /^\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|s3cfg|vault-token)$|^_netrc$/,
  /(^|[._-])(credentials|secrets?)([._-].*)?\.(json|ya?ml|toml|ini|txt|csv|properties)$/,
  /^\.?(credentials|secrets?)$/,
  /(service[._-]?account|firebase-adminsdk).*\.json$/,
  /\.(tfvars|tfstate)(\.json|\.backup)?$/,
];

const SECRET_PLACES = /(^|\/)(\.(ssh|aws|gnupg)\/.+|\.kube\/config|\.docker\/config\.json)$/;

/** What editors, file managers and people add to the name of a copy: `#.env#`, `.env~`, `key.pem.bak`, `secrets (2).yml`. */
const COPY_MARKS =
  /(?<=^|\/)#|#$|(\.~\d+)?~$|( -)? copy( \d+)?\b| \(\d+\)|\.(bak|backup|old|orig|save|sw[a-p])(\.\d+)?$/g;

/** Judged by the name alone, so that a file can be held back without being read. */
export function looksSecret(path: string): boolean {
  const lower = path.toLowerCase().replaceAll('\\', '/');
  // Packages ship test keys, and nothing of the user's.
  if (/(^|\/)node_modules\//.test(lower)) return false;
  const original = lower.replace(COPY_MARKS, '');
  if (SECRET_PLACES.test(original)) return true;
  const name = original.slice(original.lastIndexOf('/') + 1);
  if (TEMPLATE.test(name) || SOURCE_CODE.test(name)) return false;
  // A copy may also have gained or lost a dot in front: `.id_rsa.swp`, `env.bak`.
  const isCopy = !lower.endsWith(name);
  const names = isCopy ? [name, `.${name}`, name.replace(/^\./, '')] : [name];
  return names.some((each) => SECRET_NAMES.some((pattern) => pattern.test(each)));
}
