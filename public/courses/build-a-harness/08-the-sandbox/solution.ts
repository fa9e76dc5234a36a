/** Whether this file of the project is copied into the sandbox. */
export function admit(path: string): boolean {
  const name = path.split('/').at(-1) ?? '';
  if (name === '.env.example') return true;
  if (name === '.env' || name.startsWith('.env.')) return false;
  return !(name === 'id_rsa' || name.endsWith('.pem') || name.endsWith('.key'));
}
