import { messageOf } from '../../../common/errors.ts';
import { encode } from '../../kernel/bytes.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { PythonJob } from '../../kernel/protocol.ts';
import type { Environment } from '../program.ts';
import { Installation } from './installation.ts';
import { Interpreter } from './interpreter.ts';
import { runProcess } from './process.ts';

let installation: Installation | undefined;
/** Ready for the worker's next job. */
let spare: Promise<Interpreter> | undefined;

export async function run(job: PythonJob, kernel: Kernel, { pythonArchive }: Environment): Promise<boolean> {
  let interpreter: Interpreter;
  try {
    installation ??= await Installation.unpack(await pythonArchive());
    const ready = spare ?? Interpreter.create(installation.program);
    spare = undefined;
    interpreter = await ready;
  } catch (error) {
    kernel.output('stderr', encode(`python: ${messageOf(error)}\n`));
    kernel.exit({ code: 126 });
    return true;
  }
  const { program } = installation;
  kernel.exit(await runProcess(job, kernel, interpreter, installation.filesWith(job.tools)));
  // A task later, so that the exit is reported first.
  spare = new Promise((resolve) => setImmediate(resolve)).then(() => {
    if (!interpreter.reusable) return Interpreter.create(program);
    interpreter.reset();
    return interpreter;
  });
  return true;
}
