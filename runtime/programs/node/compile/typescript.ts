import { transform, type Transform } from 'sucrase';

/** Removes types and turns JSX into calls. Every line keeps its number. */
export function stripTypes(source: string, path: string): string {
  const transforms: Transform[] = path.endsWith('.jsx') ? [] : ['typescript'];
  if (path.endsWith('x')) transforms.push('jsx');
  // A .cts file is CommonJS, however its imports are written.
  if (path.endsWith('.cts')) transforms.push('imports');
  const jsxRuntime = /\bimport\s+(\*\s+as\s+)?React\b|@jsx\s/.test(source) ? 'classic' : 'automatic';
  return transform(source, { transforms, jsxRuntime, production: true, disableESTransforms: true }).code;
}
