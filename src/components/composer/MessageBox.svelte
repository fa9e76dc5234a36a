<script lang="ts">
  import { tick } from 'svelte';
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import { indexAfterKey } from '../kit/arrows';
  import { isComposing } from '../kit/keys';
  import type { PaletteCommand } from '../palette/command';
  import Options from '../palette/Options.svelte';
  import { suggestionsFor } from './completion';

  /** A text box that completes `/commands` and `@paths`. */
  interface Props extends Pick<HTMLTextareaAttributes, 'placeholder' | 'onpaste'> {
    text: string;
    commands: PaletteCommand[];
    paths: () => string[];
    onsend: () => void;
    onescape: () => void;
  }

  let { text = $bindable(), commands, paths, onsend, onescape, ...rest }: Props = $props();

  const id = $props.id();
  let box: HTMLTextAreaElement;
  /** Where the last typing ended. Unset, nothing is suggested. */
  let caret = $state<number>();
  let active = $state(0);
  const suggestions = $derived(
    caret === undefined ? [] : suggestionsFor(text.slice(0, caret), commands, paths),
  );

  export function focus(): void {
    box.focus();
  }

  async function accept(index: number, andRun: boolean): Promise<void> {
    const suggestion = suggestions[index];
    if (!suggestion) return;
    text = suggestion.completed + text.slice(caret).replace(/^ /, '');
    caret = undefined;
    await tick();
    box.setSelectionRange(suggestion.completed.length, suggestion.completed.length);
    if (andRun && suggestion.command) onsend();
  }

  /** Answers whether the key was meant for the list. */
  function steerList({ key, shiftKey }: KeyboardEvent): boolean {
    if (suggestions.length === 0) return false;
    if (key === 'ArrowUp' || key === 'ArrowDown')
      active = indexAfterKey(key, active, suggestions.length, 'vertical') ?? 0;
    else if ((key === 'Tab' || key === 'Enter') && !shiftKey) void accept(active, key === 'Enter');
    else if (key === 'Escape') caret = undefined;
    else return false;
    return true;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (steerList(event)) return event.preventDefault();
    if (/^(Arrow|Home|End)/.test(event.key)) caret = undefined;
    if (event.key === 'Escape') onescape();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    onsend();
  }
</script>

{#if suggestions.length > 0}
  <div class="popup">
    <Options
      {id}
      label="Suggestions"
      options={suggestions}
      bind:active
      onpick={(index) => accept(index, true)}
    />
  </div>
{/if}
<textarea
  bind:this={box}
  bind:value={text}
  name="message"
  rows={text.split('\n', 12).length + 1}
  aria-label="Message"
  aria-autocomplete="list"
  aria-controls={suggestions.length > 0 ? id : undefined}
  aria-activedescendant={suggestions.length > 0 ? `${id}-${active}` : undefined}
  oninput={() => ([caret, active] = [box.selectionStart, 0])}
  onclick={() => (caret = undefined)}
  onblur={() => (caret = undefined)}
  {onkeydown}
  {...rest}></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    max-height: 30dvh;
    padding: 0.625rem 0.75rem 0.25rem;
    border: 0;
    outline: none;
    background: none;
    font-size: var(--text-md);
    field-sizing: content;
    resize: none;
  }
  .popup {
    position: absolute;
    inset: auto 0 calc(100% + 0.375rem);
    z-index: 2;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
  }
  /* A phone zooms in on a field with smaller text. */
  @media (pointer: coarse) {
    textarea {
      font-size: 1rem;
    }
  }
</style>
