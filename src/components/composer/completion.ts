import { search, type PaletteCommand } from '../palette/command';

export interface Suggestion {
  title: string;
  hint?: string;
  /** The text before the caret, once this is accepted. */
  completed: string;
  command?: PaletteCommand;
}

/** What could finish the `/command` or `@path` that ends at the caret. */
export function suggestionsFor(
  beforeCaret: string,
  commands: PaletteCommand[],
  paths: () => string[],
): Suggestion[] {
  const slash = /^\/([\w-]*)$/.exec(beforeCaret)?.[1]?.toLowerCase();
  if (slash !== undefined) {
    const matching = commands.filter((command) => command.slash?.startsWith(slash));
    const exactFirst = matching.sort((a, b) => Number(b.slash === slash) - Number(a.slash === slash));
    return exactFirst.map((command) => {
      const title = `/${command.slash}`;
      const hint = command.takes ? `${command.title} [${command.takes}]` : command.title;
      return { title, hint, completed: `${title} `, command };
    });
  }

  const typed = /(?<=^|[\s(])@[^\s@]*$/.exec(beforeCaret)?.[0];
  if (!typed) return [];
  const start = beforeCaret.slice(0, -typed.length);
  const query = typed.replace(/^@"?(\.\/)?/, '');
  // A path typed in full needs no help, and Enter should then send.
  if (paths().includes(query)) return [];
  return search(paths(), query, (path) => path, 30).map((path) => ({
    title: path,
    completed: `${start}@${/\s/.test(path) ? `"${path}"` : path} `,
  }));
}

/** Text that only starts like a command, as `/api/cart is slow` does, is a message. */
export function slashCommandIn(
  text: string,
  commands: PaletteCommand[],
): { command: PaletteCommand; rest: string } | undefined {
  const [, name, rest = ''] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text) ?? [];
  const command = name && commands.find(({ slash }) => slash === name.toLowerCase());
  if (command && rest && !command.takes) {
    throw new Error(
      `/${name} takes no words after it, so nothing was done. Remove them, or leave out the slash to send a message.`,
    );
  }
  if (command) return { command, rest };
  if (name && !rest) throw new Error(`There is no command /${name}. Type / to see them all.`);
  return undefined;
}
