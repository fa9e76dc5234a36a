import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { COLOURS } from './languages';

const colours = HighlightStyle.define([
  ...COLOURS.map(({ tag, colour }) => ({ tag, color: `var(--${colour})` })),
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
]);

const look = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-xs)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.65' },
  '.cm-content': { padding: '0.5rem 0', caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '2.5rem', paddingRight: '0.5rem' },
  '.cm-activeLineGutter': { background: 'none' },
  '&.cm-focused .cm-activeLineGutter': { color: 'var(--accent)' },
  '.cm-selectionMatch, &.cm-focused .cm-matchingBracket': { background: 'var(--hover)' },
  '.cm-searchMatch, .cm-searchMatch-selected': { background: 'var(--warn-soft)' },
  '.cm-searchMatch-selected': { outline: '1px solid var(--warn)' },
  '.cm-specialChar': { color: 'var(--danger)' },
  '.cm-panels': { borderColor: 'var(--border)', background: 'var(--sunken)', color: 'inherit' },
  '.cm-button, .cm-textfield': {
    border: '1px solid var(--border-strong)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    fontSize: 'inherit',
  },
});

/** All that an editor needs for this text, but its language. */
export function editorSetup(text: string, label: string): Extension {
  const indent = /^(\t| {2}(?: {2})?)(?=[^\s*])/m.exec(text)?.[1] ?? '  ';
  return [
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    history(),
    indentOnInput(),
    indentUnit.of(indent),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    highlightSelectionMatches(),
    syntaxHighlighting(colours),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
    // Only LF breaks a line, so that a stray CR in a file is kept. One that is pasted is not.
    EditorState.lineSeparator.of('\n'),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, '\n')),
    EditorView.contentAttributes.of({
      'aria-label': label,
      'aria-description': 'Tab indents. Press Escape and then Tab to leave the editor.',
      tabindex: '0',
    }),
    look,
  ];
}
