import { satisfies, valid, validRange } from '@renovatebot/pep440';
import { normalName } from '../../../common/python-names.ts';
import { Failure } from '../../shell/errors.ts';
import { MARKER_VALUES } from './platform.ts';

const TOKEN = /"[^"]*"|'[^']*'|not\s+in\b|[\w.]+|[<>=!~]+|\S/g;

function compare(left: string, operator: string, right: string): boolean | undefined {
  if (operator === 'in') return right.includes(left);
  if (operator.startsWith('not')) return !right.includes(left);
  if (valid(left) && validRange(operator + right))
    return satisfies(left, operator + right, { prereleases: true });
  const same = left === right;
  return { '==': same, '===': same, '!=': !same, '<=': same, '>=': same, '<': false, '>': false }[operator];
}

/** Whether a marker such as `python_version < "3.11" and extra == "test"` holds here, for one extra or for none. */
export function markerHolds(marker: string, extra = ''): boolean {
  const tokens: string[] = marker.match(TOKEN) ?? [];
  const takes = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());
  function fail(): never {
    throw new Failure(`Invalid marker: ${marker}`);
  }

  function valueOf(token = ''): string {
    if (/^(".*"|'.*')$/.test(token)) return token.slice(1, -1);
    const name = token.replace('.', '_');
    if (name === 'extra') return extra;
    return (Object.hasOwn(MARKER_VALUES, name) ? MARKER_VALUES[name] : undefined) ?? fail();
  }
  function term(): boolean {
    if (takes('(')) {
      const inner = any();
      return takes(')') ? inner : fail();
    }
    const [left, operator = '', right] = tokens.splice(0, 3);
    const spelled = left === 'extra' || right === 'extra' ? normalName : String;
    return compare(spelled(valueOf(left)), operator, spelled(valueOf(right))) ?? fail();
  }
  function all(): boolean {
    let holds = term();
    while (takes('and')) holds = term() && holds;
    return holds;
  }
  function any(): boolean {
    let holds = all();
    while (takes('or')) holds = all() || holds;
    return holds;
  }

  const holds = any();
  return tokens.length === 0 ? holds : fail();
}
