import { parseArgs, type ParseArgsConfig } from 'node:util';
import { API_IDS, type Api } from '../../common/model-apis';

export const DEFAULT_PORT = 4178;

export const USAGE = `Usage:
  tabwright serve [--port N] [--host [ADDRESS]] [--upstream URL]
  tabwright run --url BASE --model M [options] "task"
  tabwright exec [options] "command"
  tabwright link [--dir D] [--base URL] [options] ["task"]
  tabwright check [--lesson FOLDER] COURSE_DIR

serve   Serves the app and prints its URL.
  --port N                  ${DEFAULT_PORT} by default; 0 takes any free port
  --host [ADDRESS]          hold a live class: let your network in, at every address or at that one.
                            It prints a link for the learners, and one for your board
  --new-class               with --host: set the last class aside, and make new links
  --token TEXT              choose the token in the learners' link
  --course COURSE           the course that the workshop opens with: a folder, zip, address or name
  --upstream URL            lend that endpoint to those who have the printed link.
                            Its key comes from OPENAI_API_KEY, and stays here. With it:
    --model M               the one model they may use; the first listed by default
    --api NAME              the API that the room starts with, as for run
    --context-window TOKENS that model's window
    --slots N               requests at a time: 1 for a local endpoint, else 8

run     Gives the agent a task on a copy of a folder, and prints its answer.
        The key comes from OPENAI_API_KEY. A task of - is read from stdin.
  --url BASE                an OpenAI-compatible endpoint, such as http://localhost:11434/v1
  --model M                 the model's name there
  --api NAME                chat, responses or messages; by default, what suits the endpoint
  --yes                     allow whatever would ask
  --json                    print the log as JSONL in place of the answer
  --max-steps N             stop after this many steps
  --context-window TOKENS   the model's window, where the server does not tell
  --admit PATH              let the agent have a secret-looking file; can be repeated
  --export FILE             save the session, to open it in the app

exec    Runs a command in the sandbox on a copy of a folder.

link    Prints a link that opens a folder as a playground, without what .gitignore lists.
  --base URL                where the app is hosted; the address of \`serve\` by default
  --url BASE --model M      an endpoint and model to suggest
  --preview                 open on the preview, once the recipient presses Run
  --include-secrets         keep secret-looking files and values
  --out FILE                save a file to host in place of a link, for a large folder

check   Proves that each lesson of a course, in a folder or a zip, rejects its starter
        and accepts its solution.
  --lesson FOLDER           only this lesson; can be repeated

run and exec:
  --dir D                   the folder; the current one by default
  --write                   copy the changes back into the folder, after a backup
  --bundle FILE             save the commits and stashes that are made, for git fetch
  --no-node-modules         leave node_modules out of the copy, and as it is on disk
  --registry URL            where npm's packages come from; npm's own setting by default
  --index-url URL           where pip's packages come from; PIP_INDEX_URL or PyPI by default
  --pyodide-url URL         a Pyodide distribution, as a second source for pip

run exits with 0 when the model finished, 1 after a limit or an error, and 2 on bad usage.
exec exits with the command's code. check exits with 1 on a faulty course.
`;

export class UsageError extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known; allowPositionals: true }>>;

export function parse<Known extends Options>(args: string[], options: Known): Parsed<Known> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const unknown = code === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' && /'(.+?)'/.exec(message)?.[1];
    if (!unknown) throw new UsageError(message);
    throw new UsageError(
      `There is no option ${unknown}. If it is part of a task or command, put that in quotes.`,
    );
  }
}

export function wholeNumber(
  flag: string,
  text: string | undefined,
  least: number,
  most = 2 ** 31,
): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UsageError(`${flag} needs a whole number from ${least} to ${most}, not "${text}".`);
}

export function apiNamed(name: string | undefined): Api | undefined {
  const api = API_IDS.find((id) => id === name?.toLowerCase());
  if (api || name === undefined) return api;
  throw new UsageError(`--api needs chat, responses or messages, not "${name}".`);
}
