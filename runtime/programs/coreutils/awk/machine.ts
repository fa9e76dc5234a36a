import type { Call } from '../../../shell/call.ts';
import { Failure, reasonOf } from '../../../shell/errors.ts';
import { unescape } from '../../../shell/format.ts';
import type { Regex } from '../../../shell/regex.ts';
import { compareText } from '../../../shell/text.ts';
import { Records } from '../records.ts';
import { Channels } from './channels.ts';
import { callBuiltin, type Evaluator, type Slot } from './functions.ts';
import type { Expression, Jump, Program, Rule, Statement, Target } from './parse.ts';
import { type Cell, fromInput, isTrue, State, toNumber, type Value } from './state.ts';

const MAX_CALL_DEPTH = 10_000;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
};

/** Carries `next` or `exit` out of a function. */
class Escape extends Error {
  readonly to: Jump;

  constructor(to: Jump) {
    super(to);
    this.to = to;
  }
}

export class Machine implements Evaluator {
  readonly state = new State();
  readonly channels: Channels;
  readonly #call: Call;
  readonly #program: Program;
  readonly #openRanges = new Set<Rule>();
  #records: Records | undefined;
  #nextArgument = 1;
  #readAFile = false;
  #returned: Value;
  #depth = 0;

  constructor(call: Call, program: Program) {
    this.#call = call;
    this.#program = program;
    this.channels = new Channels(call);
  }

  /** Makes a `name=value` argument's assignment. Answers whether it was one. */
  assignArgument(argument: string): boolean {
    const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(argument) ?? [];
    if (name) this.state.set(name, fromInput(unescape(value, 'printf')));
    return name !== undefined;
  }

  async run(): Promise<void> {
    const { begin, rules, end } = this.#program;
    try {
      let jump = await this.#atTop(() => this.#execute({ type: 'block', body: begin }));
      for (
        let record;
        jump !== 'exit' && rules.length + end.length > 0 && (record = await this.#nextRecord()) !== undefined;
      ) {
        this.state.setField(0, record);
        jump = await this.#atTop(() => this.#applyRules());
        if (jump === 'nextfile') this.#records = undefined;
      }
      await this.#atTop(() => this.#execute({ type: 'block', body: end }));
    } finally {
      await this.channels.closeAll();
    }
  }

  async #atTop(work: () => Promise<Jump | undefined>): Promise<Jump | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Escape) return error.to;
      throw error;
    }
  }

  async #applyRules(): Promise<Jump | undefined> {
    for (const rule of this.#program.rules) {
      if (rule.from && !this.#openRanges.has(rule) && !isTrue(await this.evaluate(rule.from))) continue;
      if (rule.to) this.#openRanges[isTrue(await this.evaluate(rule.to)) ? 'delete' : 'add'](rule);
      const jump = await this.#execute(rule.action);
      if (jump) return jump;
    }
    return undefined;
  }

  async #readFrom(records: Records): Promise<string | undefined> {
    const separator = this.state.setting('RS');
    if (!records.ready) await this.channels.flush();
    if (separator.length === 1) return records.nextUntil(separator);
    const regex = this.state.regex(separator || '\n\n+');
    const record = await records.next((text, from) => {
      const match = regex.find(text, from);
      return match?.[0] ? [match.index, match[0].length] : undefined;
    });
    return separator ? record : record === '' ? this.#readFrom(records) : record?.replace(/^\n|\n$/g, '');
  }

  async #nextRecord(): Promise<string | undefined> {
    const { state } = this;
    for (;;) {
      const record = this.#records && (await this.#readFrom(this.#records));
      if (record !== undefined) {
        for (const counter of ['NR', 'FNR']) state.set(counter, toNumber(state.get(counter)) + 1);
        return record;
      }
      const more = this.#nextArgument < toNumber(state.get('ARGC'));
      if (!more && this.#readAFile) return undefined;
      const name = more ? state.text(state.table('ARGV').get(String(this.#nextArgument++))) : '-';
      if (name === '' || this.assignArgument(name)) continue;
      try {
        this.#records = new Records(this.#call, await this.#call.open(name));
      } catch (error) {
        throw new Failure(`cannot open ${name} (${reasonOf(error)})`, 2);
      }
      this.#readAFile = true;
      state.set('FILENAME', name);
      state.set('FNR', 0);
    }
  }

  async #execute(statement: Statement): Promise<Jump | undefined> {
    const { state } = this;
    switch (statement.type) {
      case 'expression':
        await this.evaluate(statement.expression);
        return undefined;
      case 'block':
        for (const inner of statement.body) {
          const jump = await this.#execute(inner);
          if (jump) return jump;
        }
        return undefined;
      case 'if': {
        const branch = isTrue(await this.evaluate(statement.test)) ? statement.yes : statement.no;
        return branch && this.#execute(branch);
      }
      case 'loop': {
        const { start, test, step, body, runsFirst } = statement;
        return this.#loop(body, async (turn) => {
          const before = turn === 0 ? start : step;
          if (before) await this.evaluate(before);
          return !test || (turn === 0 && !!runsFirst) || isTrue(await this.evaluate(test));
        });
      }
      case 'each': {
        const keys = [...state.table(statement.name).keys()];
        return this.#loop(statement.body, async (turn) => {
          if (turn < keys.length) state.set(statement.variable, fromInput(keys[turn] ?? ''));
          return turn < keys.length;
        });
      }
      case 'delete':
        if (statement.keys) state.table(statement.name).delete(await this.#key(statement.keys));
        else state.table(statement.name).clear();
        return undefined;
      case 'jump':
        this.#returned = statement.value && (await this.evaluate(statement.value));
        if (statement.to === 'exit' && statement.value) this.#call.status = toNumber(this.#returned) & 255;
        return statement.to;
      case 'print':
      case 'printf': {
        const { type, args, redirect } = statement;
        const values = args.length > 0 ? await this.#evaluateAll(args) : [state.field(0)];
        const text =
          type === 'printf'
            ? state.format(state.text(values[0]), values.slice(1))
            : values.map((value) => state.text(value, 'OFMT')).join(state.setting('OFS')) +
              state.setting('ORS');
        await this.channels.print(
          text,
          redirect?.operator,
          redirect && state.text(await this.evaluate(redirect.to)),
        );
        return undefined;
      }
    }
  }

  async #loop(body: Statement, goesOn: (turn: number) => Promise<boolean>): Promise<Jump | undefined> {
    for (let turn = 0; await goesOn(turn); turn++) {
      if (turn % 256 === 255) await this.#call.yieldToEventLoop();
      const jump = await this.#execute(body);
      if (jump && jump !== 'continue') return jump === 'break' ? undefined : jump;
    }
    return undefined;
  }

  async #evaluateAll(expressions: Expression[]): Promise<Value[]> {
    const values: Value[] = [];
    for (const expression of expressions) values.push(await this.evaluate(expression));
    return values;
  }

  async #key(keys: Expression[]): Promise<string> {
    return (await this.#evaluateAll(keys))
      .map((key) => this.state.text(key))
      .join(this.state.setting('SUBSEP'));
  }

  async slotOf(target: Target): Promise<Slot> {
    const { state } = this;
    if (target.type === 'variable')
      return { get: () => state.get(target.name), set: (value) => state.set(target.name, value) };
    if (target.type === 'field') {
      const index = Math.trunc(toNumber(await this.evaluate(target.index)));
      return { get: () => state.field(index), set: (value) => state.setField(index, value) };
    }
    const [table, key] = [state.table(target.name), await this.#key(target.keys)];
    if (!table.has(key)) table.set(key, undefined);
    return { get: () => table.get(key), set: (value) => table.set(key, value) };
  }

  async regexOf(expression: Expression): Promise<Regex> {
    return this.state.regex(
      expression.type === 'regex' ? expression.pattern : this.state.text(await this.evaluate(expression)),
    );
  }

  async evaluate(expression: Expression): Promise<Value> {
    const { state } = this;
    switch (expression.type) {
      case 'constant':
        return expression.value;
      case 'variable':
        return state.get(expression.name);
      case 'element':
      case 'field':
        return (await this.slotOf(expression)).get();
      case 'regex':
        return Number(state.regex(expression.pattern).test(state.text(state.field(0))));
      case 'group':
        return (await this.#evaluateAll(expression.items))[0];
      case 'choice':
        return this.evaluate(isTrue(await this.evaluate(expression.test)) ? expression.yes : expression.no);
      case 'in':
        return Number(state.table(expression.name).has(await this.#key(expression.keys)));
      case 'binary':
        return this.#binary(expression.operator, await this.evaluate(expression.left), expression.right);
      case 'call':
        return this.#callFunction(expression.name, expression.args);
      case 'unary': {
        const value = await this.evaluate(expression.operand);
        return expression.operator === '!'
          ? Number(!isTrue(value))
          : expression.operator === '-'
            ? 0 - toNumber(value)
            : toNumber(value);
      }
      case 'assign': {
        const [value, slot] = [await this.evaluate(expression.value), await this.slotOf(expression.target)];
        const result = ARITHMETIC[expression.operator]?.(toNumber(slot.get()), toNumber(value)) ?? value;
        slot.set(result);
        return result;
      }
      case 'step': {
        const slot = await this.slotOf(expression.target);
        const old = toNumber(slot.get());
        slot.set(old + expression.change);
        return expression.gives === 'old' ? old : old + expression.change;
      }
      case 'getline': {
        const { target, file, command } = expression;
        const source = file ?? command;
        const records =
          source &&
          (await this.channels.recordsOf(state.text(await this.evaluate(source)), file ? 'file' : 'command'));
        if (source && !records) return -1;
        const record = await (records ? this.#readFrom(records) : this.#nextRecord());
        if (record === undefined) return 0;
        if (target) (await this.slotOf(target)).set(fromInput(record));
        else state.setField(0, record);
        return 1;
      }
    }
  }

  async #binary(operator: string, left: Value, other: Expression): Promise<Value> {
    const { state } = this;
    if (operator === '&&') return Number(isTrue(left) && isTrue(await this.evaluate(other)));
    if (operator === '||') return Number(isTrue(left) || isTrue(await this.evaluate(other)));
    if (operator.endsWith('~'))
      return Number((await this.regexOf(other)).test(state.text(left)) === (operator === '~'));
    const right = await this.evaluate(other);
    if (operator === ' ') return state.text(left) + state.text(right);
    const calculate = ARITHMETIC[operator];
    if (calculate) return calculate(toNumber(left), toNumber(right));
    const asText = typeof left === 'string' || typeof right === 'string';
    const order = asText
      ? compareText(state.text(left), state.text(right))
      : toNumber(left) - toNumber(right);
    return Number(
      operator === '!=' ? order !== 0 : operator.includes(order < 0 ? '<' : order > 0 ? '>' : '='),
    );
  }

  async #callFunction(name: string, args: Expression[]): Promise<Value> {
    const { state } = this;
    const defined = this.#program.functions.get(name);
    if (!defined) return callBuiltin(this, name, args);
    if (this.#depth >= MAX_CALL_DEPTH) throw new Failure(`function ${name} recurses too deeply`, 2);
    const locals = new Map<string, Cell>();
    for (const [index, parameter] of defined.parameters.entries()) {
      const arg = args[index];
      locals.set(parameter, {
        value: arg && (await this.evaluate(arg)),
        passedFrom: arg?.type === 'variable' ? state.cell(arg.name) : undefined,
      });
    }
    const outer = state.locals;
    state.locals = locals;
    this.#depth++;
    try {
      await this.#call.yieldToEventLoop();
      const jump = await this.#execute(defined.body);
      if (jump && jump !== 'return') throw new Escape(jump);
      return jump && this.#returned;
    } finally {
      state.locals = outer;
      this.#depth--;
    }
  }
}
