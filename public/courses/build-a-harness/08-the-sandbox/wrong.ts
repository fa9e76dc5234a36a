// Looks only at the top of the project.
export function admit(path: string): boolean {
  if (path === '.env.example') return true;
  return !(path.startsWith('.env') || /\.(pem|key)$|^id_rsa$/.test(path));
}
