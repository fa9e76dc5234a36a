import type { Call } from '../../../shell/call.ts';
import { orMissing } from '../../../shell/files.ts';
import { Pipe } from '../../../shell/pipe.ts';
import { Collector, openOutput, type Output } from '../../../shell/streams.ts';
import { encode } from '../../../shell/text.ts';
import { Records } from '../records.ts';

/** The files and commands that an awk program has open, by name. */
export class Channels {
  readonly #call: Call;
  readonly #outputs = new Map<string, Output>();
  /** What has been printed to each command, which runs once it is closed. */
  readonly #commands = new Map<string, Collector>();
  readonly #inputs = new Map<string, Records>();
  #pending = '';

  constructor(call: Call) {
    this.#call = call;
  }

  async flush(): Promise<void> {
    const text = this.#pending;
    this.#pending = '';
    await this.#call.print(text);
  }

  async print(text: string, operator?: string, name = '/dev/stdout'): Promise<void> {
    if (name === '/dev/stdout' || name === '-')
      return (this.#pending += text).length > 16384 ? this.flush() : undefined;
    if (name === '/dev/stderr') await this.flush();
    if (operator === '|' && !this.#commands.has(name)) this.#commands.set(name, new Collector());
    if (operator !== '|' && !this.#outputs.has(name))
      this.#outputs.set(name, await openOutput(this.#call, name, operator === '>>' ? 'append' : 'replace'));
    await (operator === '|' ? this.#commands : this.#outputs).get(name)?.write(encode(text));
  }

  async run(command: string, changes: Call['descriptors'] = new Map()): Promise<number> {
    await this.flush();
    return this.#call.spawn(['sh', '-c', command], {
      descriptors: new Map([...this.#call.descriptors, ...changes]),
    });
  }

  /** Undefined if the file cannot be read. */
  async recordsOf(name: string, kind: 'file' | 'command'): Promise<Records | undefined> {
    if (!this.#inputs.has(name)) {
      const output = new Collector();
      if (kind === 'command') await this.run(name, new Map([[1, { output }]]));
      const input = kind === 'command' ? Pipe.of(output.bytes()) : await orMissing(this.#call.open(name));
      if (input) this.#inputs.set(name, new Records(this.#call, input));
    }
    return this.#inputs.get(name);
  }

  async close(name: string): Promise<number> {
    const printed = this.#commands.get(name);
    const wasOpen =
      [this.#commands, this.#inputs, this.#outputs].filter((open) => open.delete(name)).length > 0;
    return printed ? this.run(name, new Map([[0, { input: Pipe.of(printed.bytes()) }]])) : wasOpen ? 0 : -1;
  }

  async closeAll(): Promise<void> {
    await this.flush();
    for (const name of [...this.#commands.keys()]) await this.close(name);
  }
}
