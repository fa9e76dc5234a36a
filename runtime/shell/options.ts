import { Failure } from './errors.ts';

interface Option {
  /** The first of its names, by which a tool asks for it. */
  key: string;
  takes: 'nothing' | 'value' | 'attached value';
}

export interface OptionRules {
  /** The first operand ends the options, as for commands that run another command. */
  stopAtOperand?: boolean;
  /** The option that `-5` is short for. */
  number?: string;
  /** The exit code for a bad option: 1 unless given. */
  status?: number;
}

export class Options {
  /** In the order given. */
  readonly list: [key: string, value: string][] = [];
  readonly operands: string[] = [];
  /** How many operands stood before `--`, if there was one. */
  beforeDashes: number | undefined;

  has(...keys: string[]): boolean {
    return this.last(...keys) !== undefined;
  }

  /** Which of these options came last, and so wins. */
  last(...keys: string[]): string | undefined {
    return this.list.findLast(([key]) => keys.includes(key))?.[0];
  }

  get(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  all(key: string): string[] {
    return this.list.filter(([given]) => given === key).map(([, value]) => value);
  }

  integer(key: string): number | undefined {
    const value = this.get(key);
    if (value !== undefined && !/^\s*[-+]?\d+$/.test(value)) throw new Failure(`invalid number: '${value}'`);
    return value === undefined ? undefined : Number(value);
  }
}

/** Thrown for `--help` and `--version`: the command prints the message and succeeds. */
export class Help extends Error {}

const spelled = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`);

/**
 * Parses arguments as GNU tools do. `spec` lists the options, such as 'n|lines= q|quiet color=?': `=` takes a
 * value, and `=?` takes one only when attached. Any other option is refused, so none is ever silently ignored.
 */
export function parseOptions(args: string[], spec: string, rules: OptionRules = {}): Options {
  const known = new Map<string, Option>();
  for (const entry of spec.match(/\S+/g) ?? []) {
    const names = entry.replace(/=\??$/, '').split('|');
    const takes = entry.endsWith('=') ? 'value' : entry.endsWith('=?') ? 'attached value' : 'nothing';
    for (const name of names) known.set(spelled(name), { key: names[0] ?? name, takes });
  }
  const options = new Options();
  const rest = args.toReversed();

  function lookUp(flag: string): Option {
    const option = known.get(flag);
    if (option) return option;
    const supported = [...known.keys()].join(' ') || 'none';
    if (flag === '--help') throw new Help(`options in this sandbox: ${supported}`);
    if (flag === '--version') throw new Help("Tabwright's own version");
    throw new Failure(`unsupported option '${flag}'\nOptions in this sandbox: ${supported}`, rules.status);
  }
  function add(flag: string, { key, takes }: Option, attached: string | undefined): void {
    const value = attached ?? (takes === 'value' ? rest.pop() : '');
    if (value === undefined) throw new Failure(`option '${flag}' requires an argument`, rules.status);
    options.list.push([key, value]);
  }
  function addLetters(letters: string): void {
    if (letters === '') return;
    const digits = /^\d+/.exec(letters)?.[0];
    if (digits && rules.number) {
      options.list.push([rules.number, digits]);
      return addLetters(letters.slice(digits.length));
    }
    const flag = `-${letters.charAt(0)}`;
    const option = lookUp(flag);
    add(flag, option, (option.takes !== 'nothing' && letters.slice(1)) || undefined);
    if (option.takes === 'nothing') addLetters(letters.slice(1));
  }

  for (let arg; (arg = rest.pop()) !== undefined;) {
    const long = /^(--[^=]+)(?:=(.*))?$/s.exec(arg);
    if (arg === '--') {
      options.beforeDashes = options.operands.length;
      break;
    }
    if (long?.[1]) add(long[1], lookUp(long[1]), long[2]);
    else if (/^-./s.test(arg)) addLetters(arg.slice(1));
    else if (options.operands.push(arg) && rules.stopAtOperand) break;
  }
  for (const arg of rest.reverse()) options.operands.push(arg);
  return options;
}
