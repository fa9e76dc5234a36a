import { filesOf } from '../../harness/log/files';
import { Mode } from '../../harness/policy/rule';
import { MODE_NAMES } from '../conversation/words';
import type { PaletteCommand } from '../palette/command';
import { saveSessions } from '../projects/save';
import { labelOf } from '../ribbon/steps';
import { isDark, size, SIZES, theme } from '../shell/appearance.svelte';
import { goTo } from '../shell/route';
import type { Replay } from './replay.svelte';
import { PANE_IDS, PANES, type View } from './view.svelte';

/** One list serves the palette and the message box's slash commands. */
export function commandsFor(view: View, replay: Replay): PaletteCommand[] {
  return [
    ...(view.writer ? runCommands(view) : []),
    { slash: 'replay', title: 'Replay this run', run: () => replay.toggle() },
    { slash: 'compare', title: 'Compare two branches', run: () => (view.dialog = 'compare') },
    ...PANE_IDS.map((pane) => ({ slash: pane, title: `Show ${PANES[pane]}`, run: () => view.show(pane) })),
    { slash: 'sandbox', title: 'About the sandbox and its network', run: () => (view.dialog = 'runtime') },
    {
      slash: 'rename',
      title: 'Rename this session',
      takes: 'name',
      run: (title) => (title ? view.session.rename(title) : (view.dialog = 'rename')),
    },
    { slash: 'share', title: 'Share as a link', run: () => (view.dialog = 'share') },
    { slash: 'export', title: 'Export this session', run: () => saveSessions(view.state.record) },
    { slash: 'new', title: 'New session', run: () => goTo('#/') },
    { slash: 'sessions', title: 'Go to Sessions', run: () => goTo('#/sessions') },
    { slash: 'settings', title: 'Go to Settings', run: () => goTo('#/settings') },
    {
      slash: 'theme',
      title: 'Switch between light and dark',
      run: () => (theme.value = isDark() ? 'light' : 'dark'),
    },
    {
      slash: 'size',
      title: 'Change the text size',
      run: () => (size.value = SIZES[SIZES.indexOf(size.value) + 1] ?? 'normal'),
    },
    { slash: 'help', title: 'Keyboard shortcuts', run: () => (view.dialog = 'keys') },
  ];
}

function runCommands(view: View): PaletteCommand[] {
  const { session } = view;
  return [
    {
      slash: 'plan',
      title: 'Plan before acting',
      takes: 'task',
      run: (text) => (text ? view.send({ text, plan: true }) : (view.planFirst = true)),
    },
    { slash: 'model', title: 'Connect or change the model', run: () => (view.dialog = 'models') },
    {
      slash: 'compact',
      title: 'Compact the context',
      takes: 'what to keep',
      run: (focus) => session.compact(focus),
    },
    { slash: 'stop', title: 'Stop the run', run: () => session.stop() },
    { slash: 'continue', title: 'Continue the run', run: () => session.resume() },
    { slash: 'undo', title: 'Take back my last message', run: () => undoLastMessage(view) },
    ...Mode.options.map((mode) => ({
      slash: mode,
      title: `Switch to ${MODE_NAMES[mode]} mode`,
      run: () => session.configure({ mode }),
    })),
  ];
}

async function undoLastMessage(view: View): Promise<void> {
  const message = view.branch.findLast((entry) => entry.type === 'user');
  if (!message) throw new Error('There is no message to take back.');
  await view.undo(message);
  view.takenBack = message;
}

export function filePaths(view: View): string[] {
  return [...filesOf(view.history)].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : [path])).sort();
}

/** Every file and step, for the palette to jump to. */
export function placesIn(view: View): PaletteCommand[] {
  return [
    ...filePaths(view).map((path) => ({ title: path, hint: 'file', run: () => view.openFile(path) })),
    ...view.steps.map((step) => ({
      title: `Step ${step.number}: ${labelOf(step)}`,
      run: () => view.choose(step),
    })),
  ];
}
