<script lang="ts">
  import { Compartment, EditorState, Transaction, type Extension } from '@codemirror/state';
  import { EditorView, keymap } from '@codemirror/view';
  import { untrack } from 'svelte';
  import { editorSetup } from './editor-setup';
  import { languageOf } from './languages';

  interface Props {
    path: string;
    text: string;
    readonly: boolean;
    /** Read once, when the editor is made. */
    extensions?: Extension;
    /** Only for what the user types, not for a new `text`. */
    onedit: (text: string) => void;
    /** On Ctrl-S, and when the focus leaves. */
    onsave: () => void;
  }

  let { path, text, readonly, extensions = [], onedit, onsave }: Props = $props();

  const language = new Compartment();
  const access = new Compartment();
  let view = $state.raw<EditorView>();

  function mount(parent: HTMLElement): () => void {
    const editor = untrack(
      () =>
        new EditorView({
          parent,
          doc: text,
          extensions: [
            keymap.of([{ key: 'Mod-s', run: () => (onsave(), true) }]),
            editorSetup(text, `Contents of ${path}`),
            extensions,
            language.of([]),
            access.of([]),
            EditorView.updateListener.of(({ docChanged, transactions, state }) => {
              const typed = transactions.some((change) => !change.annotation(Transaction.remote));
              if (docChanged && typed) onedit(state.sliceDoc());
            }),
          ],
        }),
    );
    view = editor;
    return () => editor.destroy();
  }

  $effect(() => {
    void languageOf(path).then((loaded) => view?.dispatch({ effects: language.reconfigure(loaded ?? []) }));
  });

  $effect(() => view?.dispatch({ effects: access.reconfigure(EditorState.readOnly.of(readonly)) }));

  // Only the part that differs is replaced, so that the cursor and the scroll position stay.
  $effect(() => {
    const old = view?.state.sliceDoc() ?? text;
    if (old === text) return;
    const shortest = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === text[head]) head++;
    while (head + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    view?.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  });
</script>

<div {@attach mount} onfocusout={() => queueMicrotask(onsave)}></div>

<style>
  div {
    flex: 1;
    min-height: 0;
  }
</style>
