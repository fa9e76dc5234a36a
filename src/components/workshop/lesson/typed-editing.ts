import { autocompletion, type CompletionContext, type CompletionResult } from '@codemirror/autocomplete';
import { linter, lintKeymap } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import { EditorView, hoverTooltip, keymap } from '@codemirror/view';
import { LEARNER_FILE } from '../../../workshop/run/outcome';
import { types } from '../../../workshop/type-service/client';
import type { Explanation } from '../../../workshop/type-service/service';

const look = EditorView.theme({
  '.cm-tooltip': {
    maxWidth: 'min(36rem, 90vw)',
    border: '1px solid var(--border-strong)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-soft)', color: 'var(--text)' },
  '.cm-completionInfo': { padding: '0' },
  '.cm-explanation': {
    display: 'grid',
    gap: '0.375rem',
    padding: '0.5rem',
    maxHeight: '14rem',
    overflow: 'auto',
  },
  '.cm-diagnostic-error': { borderLeftColor: 'var(--danger)' },
  '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--danger)' },
});

/** Type errors, completion and types on hover, from TypeScript's language service. */
export function typedEditing(): Extension {
  return [
    linter(
      async ({ state }) =>
        (await types().errors(LEARNER_FILE, state.sliceDoc())).map((error) => ({
          ...error,
          severity: 'error',
        })),
      { delay: 400 },
    ),
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(async ({ state }, at) => {
      const found = await types().explain(LEARNER_FILE, state.sliceDoc(), at);
      return found ? { pos: found.from, end: found.to, create: () => ({ dom: card(found) }) } : null;
    }),
    keymap.of(lintKeymap),
    look,
  ];
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\w$.'"]/)) return null;
  const { pos } = context;
  const text = context.state.sliceDoc();
  const options = (await types().completions(LEARNER_FILE, text, pos)).map(({ name, rank }) => ({
    label: name,
    boost: -rank,
    async info() {
      const explanation = await types().explainCompletion(LEARNER_FILE, text, pos, name);
      return explanation ? card(explanation) : null;
    },
  }));
  return { from: context.matchBefore(/[\w$]+/)?.from ?? pos, options, validFor: /^[\w$]*$/ };
}

function card({ signature, comment }: Explanation): HTMLElement {
  const element = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const box = Object.assign(document.createElement('div'), { className: 'cm-explanation' });
  box.append(element('pre', signature), ...(comment ? [element('p', comment)] : []));
  return box;
}
