import type { Tool } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { parseOptions } from '../../../shell/options.ts';
import { Machine } from './machine.ts';
import { parseProgram } from './parse.ts';
import { fromInput } from './state.ts';

export const awk: Tool = async (call) => {
  const options = parseOptions(call.args, 'F|field-separator= v|assign= f|file=', {
    stopAtOperand: true,
    status: 2,
  });
  const sources: string[] = [];
  for (const name of options.all('f')) sources.push(await call.readText(name));
  const source = options.has('f') ? sources.join('\n') : options.operands.shift();
  if (source === undefined)
    throw new Failure("usage: awk [-F separator] [-v name=value] 'program' [file ...]", 2);
  if (/\b(IGNORECASE|FPAT|FIELDWIDTHS|PROCINFO)\b/.test(call.args.join(' ')))
    throw new Failure(
      "gawk's IGNORECASE, FPAT, FIELDWIDTHS and PROCINFO are not here; use tolower(), match() or sort",
      2,
    );
  const machine = new Machine(call, parseProgram(source));
  const { state } = machine;
  for (const [name, value] of Object.entries(call.env)) state.table('ENVIRON').set(name, fromInput(value));
  for (const [index, value] of ['awk', ...options.operands].entries())
    state.table('ARGV').set(String(index), fromInput(value));
  state.set('ARGC', options.operands.length + 1);
  for (const assignment of [...options.all('F').map((separator) => `FS=${separator}`), ...options.all('v')]) {
    if (!machine.assignArgument(assignment)) throw new Failure(`improper assignment: -v ${assignment}`, 2);
  }
  await machine.run();
};
