import { decode } from '../../../kernel/bytes.ts';
import { NODE_VERSION } from '../arguments.ts';
import { inspect } from '../builtins/inspect.ts';
import { fileURLToPath } from '../builtins/url.ts';
import { pointer, POINTER } from '../compile/syntax-errors.ts';
import type { Program } from '../program.ts';
import { placeOf, type Place } from './stack-traces.ts';

const COMMONJS_NAME = /^(require|module|exports|__filename|__dirname) is not defined$/;

/** What Node prints when an error ends the process. */
export function crashReport(program: Program, error: unknown): string {
  if (!(error instanceof Error)) {
    const hint = '(Use `node --trace-uncaught ...` to show where the exception was thrown)';
    return `\n${typeof error === 'string' ? error : inspect(error)}\n${hint}\n\nNode.js v${NODE_VERSION}\n`;
  }
  if (POINTER in error) return `${error.stack}\n\nNode.js v${NODE_VERSION}\n`;
  const place = placeOf(error.stack);
  const source = place && sourceAt(program, place);
  const above = place && source !== undefined ? `${pointer(source, place.file, place)}\n` : '';
  explainModuleScope(error, place);
  return `${above}${inspect(error).replace(/^\[(.*?)\]( \{\n|$)/s, '$1$2')}\n\nNode.js v${NODE_VERSION}\n`;
}

export function sourceAt({ kernel, options: { run } }: Program, { file }: Place): string | undefined {
  if (run.kind === 'eval' && /\[eval1?\]$|%5Beval1%5D$/.test(file)) return run.source;
  const found = kernel.files.find(file.startsWith('file:') ? fileURLToPath(file) : file);
  return found?.inode.kind === 'file' ? decode(kernel.files.read(found.path)) : undefined;
}

function explainModuleScope(error: Error, place?: Place): void {
  if (
    !(error instanceof ReferenceError) ||
    !place?.file.startsWith('file:') ||
    !COMMONJS_NAME.test(error.message)
  )
    return;
  const instead = error.message.startsWith('require') ? ', you can use import instead' : '';
  const why = place.file.endsWith('.js')
    ? '\nThis file is being treated as an ES module. To treat it as a CommonJS script, rename it to use the ' +
      "'.cjs' file extension."
    : '';
  const message = `${error.message} in ES module scope${instead}${why}`;
  Object.assign(error, { stack: error.stack?.replace(error.message, message), message });
}
