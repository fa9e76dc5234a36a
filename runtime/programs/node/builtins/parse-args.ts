import { codedError } from '../errors.ts';

interface Config {
  args: string[];
  options?: Record<
    string,
    { type: 'string' | 'boolean'; short?: string; multiple?: boolean; default?: unknown }
  >;
  strict?: boolean;
  allowPositionals?: boolean;
  allowNegative?: boolean;
  tokens?: boolean;
}

interface OptionToken {
  kind: 'option';
  name: string;
  rawName: string;
  index: number;
  value?: string;
  inlineValue?: boolean;
}

type Token =
  | OptionToken
  | { kind: 'positional'; index: number; value: string }
  | { kind: 'option-terminator'; index: number };

const refusal = (code: string, message: string): Error =>
  codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

/** `util.parseArgs`. */
export function parseArgs(config: Config): object {
  const { options = {}, strict = true, allowPositionals = !strict } = config;
  const tokens = tokenize(config);
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw refusal('UNEXPECTED_POSITIONAL', message);
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const negated = config.allowNegative && token.value === undefined && token.name.startsWith('no-');
    if (negated) token.name = token.name.slice('no-'.length);
    if (strict) check(token, config);
    const value = token.value ?? !negated;
    values[token.name] = options[token.name]?.multiple
      ? [...((values[token.name] as unknown[]) ?? []), value]
      : value;
  }
  for (const [name, option] of Object.entries(options))
    if (option.default !== undefined) values[name] ??= option.default;
  return { values, positionals, ...(config.tokens && { tokens }) };
}

function tokenize({ args, options = {} }: Config): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const option = (name: string, rawName: string, inline?: string): void => {
      const at = index;
      const value = inline ?? (options[name]?.type === 'string' ? args[++index] : undefined);
      tokens.push({
        kind: 'option',
        name,
        rawName,
        index: at,
        value,
        inlineValue: value === undefined ? undefined : inline !== undefined,
      });
    };
    if (word === '--') {
      const rest = args
        .slice(index + 1)
        .map((value, at): Token => ({ kind: 'positional', index: index + 1 + at, value }));
      return [...tokens, { kind: 'option-terminator', index }, ...rest];
    }
    const [, long, inline] = /^--(.[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (long) option(long, `--${long}`, inline);
    else if (!/^-./s.test(word)) tokens.push({ kind: 'positional', index, value: word });
    else {
      for (let at = 1; at < word.length; at++) {
        const short = word[at] as string;
        const name = Object.keys(options).find((key) => options[key]?.short === short) ?? short;
        const takesRest = options[name]?.type === 'string';
        option(name, `-${short}`, (takesRest && word.slice(at + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

function check(
  { name, rawName, value, inlineValue }: OptionToken,
  { options = {}, allowPositionals }: Config,
): void {
  const option = Object.hasOwn(options, name) ? options[name] : undefined;
  if (!option) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- "${rawName}"`;
    throw refusal('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const spelled = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'boolean') {
    if (value !== undefined)
      throw refusal('INVALID_OPTION_VALUE', `Option '${spelled}' does not take an argument`);
  } else if (value === undefined)
    throw refusal('INVALID_OPTION_VALUE', `Option '${spelled} <value>' argument missing`);
  else if (!inlineValue && /^-./.test(value)) {
    const hint = `Did you forget to specify the option argument for '${rawName}'?\nTo specify an option argument starting with a dash use '--${name}=-XYZ'.`;
    throw refusal('INVALID_OPTION_VALUE', `Option '${rawName}' argument is ambiguous.\n${hint}`);
  }
}
