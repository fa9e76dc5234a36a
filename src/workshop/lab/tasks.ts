import { parse } from 'yaml';
import * as z from 'zod';

const Files = z.record(z.string(), z.string());

const TaskFile = z.object({
  title: z.string(),
  prompt: z.string(),
  /** The project as the agent gets it. */
  files: Files,
  /** A test file that only the judge has. */
  hiddenTests: z.string(),
  /** The files that differ once the task is done. They prove that it can be. */
  solution: Files,
});
const Index = z.object({ practice: z.array(z.string()), heldOut: z.array(z.string()) });

export interface Task extends z.infer<typeof TaskFile> {
  id: string;
  /** The model that proposes a change never sees a run of it. */
  heldOut: boolean;
}

/** `read` gives the text of a file in public/lab. */
export async function loadTasks(read: (name: string) => Promise<string>): Promise<Task[]> {
  async function load<Value>(name: string, schema: z.ZodType<Value>): Promise<Value> {
    const parsed = schema.safeParse(parse(await read(name)));
    if (!parsed.success) throw new Error(`lab/${name} is faulty. ${z.prettifyError(parsed.error)}`);
    return parsed.data;
  }
  const { practice, heldOut } = await load('index.yaml', Index);
  return Promise.all(
    [...practice, ...heldOut].map(async (id) => ({
      ...(await load(`${id}.yaml`, TaskFile)),
      id,
      heldOut: heldOut.includes(id),
    })),
  );
}
