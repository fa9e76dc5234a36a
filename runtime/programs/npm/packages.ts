import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Options } from '../../shell/options.ts';
import { create } from './exec.ts';
import { install } from './install.ts';
import { edit, init, list, view } from './queries.ts';
import { rebuild } from './substitutes/rebuild.ts';

/** Every npm command but those that run something. */
export async function managePackages(call: Call, options: Options): Promise<void> {
  const [command = '', ...words] = options.operands;
  const is = (...names: string[]): boolean => names.includes(command);
  if (is('install', 'i', 'add', 'prune')) return install(call, 'install', words, options);
  if (is('ci', 'clean-install')) return install(call, 'ci', [], options);
  if (is('uninstall', 'remove', 'rm', 'un', 'r')) return install(call, 'uninstall', words, options);
  if (is('update', 'up', 'upgrade')) return install(call, 'update', words, options);
  if (is('ls', 'list', 'why', 'explain')) return list(call, words, options);
  if (is('init', 'create')) return words.length > 0 ? create(call, words) : init(call, words, options);
  if (is('view', 'info', 'show')) return view(call, words, options);
  if (is('rebuild', 'rb')) return rebuild(call, words);
  if (is('pkg')) return edit(call, words, options);
  throw new Failure(
    `${command ? `'${command}' is not available in this sandbox. ` : ''}The commands here are run, test, start, exec, create, install, ci, uninstall, update, rebuild, ls, init, pkg and view.`,
  );
}
