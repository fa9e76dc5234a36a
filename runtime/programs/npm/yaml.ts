import type * as z from 'zod/mini';
import { withoutBom } from '../../../common/encodings.ts';
import { Failure } from '../../shell/errors.ts';
import { readTextIfThere } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';

export async function parseYaml<T>(source: string, name: string, schema: z.ZodMiniType<T>): Promise<T> {
  // pnpm may put a document about its own version before the project's.
  const document = (await import('yaml')).parseAllDocuments(withoutBom(source), { uniqueKeys: false }).at(-1);
  const [error] = document?.errors ?? [];
  if (error) throw new Failure(`${name} is not valid YAML: ${error.message.split('\n')[0]}`);
  const parsed = schema.safeParse(document?.toJS() ?? null);
  if (!parsed.success)
    throw new Failure(
      `${name} has something unexpected at ${parsed.error.issues[0]?.path.join('.') || 'its top'}`,
    );
  return parsed.data;
}

export async function readYaml<T>(
  fs: ShellFs,
  path: string,
  schema: z.ZodMiniType<T>,
): Promise<T | undefined> {
  const source = await readTextIfThere(fs, path);
  return source === undefined ? undefined : parseYaml(source, path, schema);
}
