import { commandMatch } from '../../common/command-pattern.ts';
import { pathMatcher } from '../../common/path-pattern.ts';
import { WORKSPACE, type DenyRule, type SandboxHost } from '../contract.ts';
import { resolvePath } from './paths.ts';

/** For a shell that cannot ask its host, as under `execSync` without shared memory: it goes by the rules that it was given. */
export function mayStartBy(rules: DenyRule[] = []): SandboxHost['mayStart'] {
  if (!rules.some(({ command }) => command)) return undefined;
  return async (argv, cwd) => {
    const named = argv.slice(1).map((word) => resolvePath(cwd, word).replace(`${WORKSPACE}/`, ''));
    return rules.find(
      ({ command, path }) =>
        command && commandMatch(command, argv) === 'all' && (!path || named.some(pathMatcher(path, 'any'))),
    )?.reason;
  };
}
