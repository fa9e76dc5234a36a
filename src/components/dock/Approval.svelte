<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import { describeRule } from '../../harness/policy/rule';
  import type { ApprovalAnswer, ApprovalQuestion } from '../../harness/question';
  import { someOf } from '../conversation/words';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import Diff from '../kit/Diff.svelte';
  import { revealed } from '../kit/inert';
  import { MOD, takesText, withMod } from '../kit/keys';
  import Sentence from '../kit/Sentence.svelte';
  import Prompt from './Prompt.svelte';

  interface Props {
    question: ApprovalQuestion & { subagent?: string };
    onanswer: (answer: ApprovalAnswer) => void;
    onstop?: () => unknown;
  }

  let { question, onanswer, onstop }: Props = $props();

  const { action, decision } = $derived(question);
  const title = $derived.by(() => {
    if (action.effect === 'command') return 'Run this command?';
    if (action.effect === 'tests') return 'Run the tests?';
    if (action.effect === 'external' || action.page || !action.paths?.length) return `Allow ${action.tool}?`;
    return `${action.effect === 'edit' ? 'Change' : 'Read'} ${someOf(action.paths)}?`;
  });

  let words = $state<string>();
  const heights = $state({ shown: 0, whole: 0 });

  /** Shortcuts work from anywhere but a dialog, the editor, the terminal, and a field that holds text. */
  function onkeydown(event: KeyboardEvent): void {
    const { target, key, shiftKey } = event;
    const inEmptyComposer =
      target instanceof HTMLTextAreaElement && target.name === 'message' && !target.value;
    if (!withMod(event) || event.repeat || document.querySelector('dialog[open]')) return;
    if (takesText(target) && !inEmptyComposer) return;
    if (key === 'Backspace') onanswer({ answer: 'deny' });
    else if (key === 'Enter' && !shiftKey) onanswer({ answer: 'once' });
    else if (key === 'Enter' && decision.grant) onanswer({ answer: 'session' });
    else return;
    event.preventDefault();
  }

  /** In a short box, the lines around a change would be all that is in sight. */
  function showFirstChange(box: HTMLElement): void {
    const line = box.querySelector('.added, .removed')?.getBoundingClientRect();
    const offset = (line?.top ?? 0) - box.getBoundingClientRect().top;
    // With room for the line that replaces it.
    if (line && heights.shown > 0 && offset + 2 * line.height > heights.shown) box.scrollTop += offset;
  }

  function denyWithWords(event: SubmitEvent): void {
    event.preventDefault();
    onanswer({ answer: 'deny', words: words?.trim() || undefined });
  }
</script>

<svelte:window {onkeydown} />

<Prompt label="Approve {action.tool}" {onstop}>
  {#snippet heading()}
    <span class="hand"><Hand /></span>
    <h2 class="grow">{revealed(title)}</h2>
    <code class="muted">{revealed(action.tool)}</code>
  {/snippet}
  {#if question.subagent}
    <p class="row small">
      <Badge>subagent</Badge><span class="muted truncate">{revealed(question.subagent)}</span>
    </p>
  {/if}
  {#if question.again}
    <p class="again small">
      The file changed while you were deciding. This is the edit as it would apply now.
    </p>
  {/if}
  {#if action.diff || action.command || action.summary}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="subject" tabindex="0" bind:clientHeight={heights.shown} {@attach showFirstChange}>
      <div bind:clientHeight={heights.whole}>
        {#if action.diff}
          <Diff diff={action.diff} />
        {:else}
          <pre>{revealed([action.command, action.summary].filter(Boolean).join('\n'))}</pre>
        {/if}
      </div>
    </div>
    {#if heights.whole > heights.shown + 4}<p class="again small">
        There is more than fits here. Scroll to read it all.
      </p>{/if}
  {/if}
  <p class="muted small">
    <Sentence text={decision.reason} />
    {#if decision.rule}Rule: <code>{revealed(describeRule(decision.rule))}</code>{/if}
  </p>

  {#snippet actions()}
    {#if words === undefined}
      <Button variant="primary" onclick={() => onanswer({ answer: 'once' })}>
        Allow once <kbd aria-hidden="true">{MOD} ↵</kbd>
      </Button>
      <Button onclick={() => onanswer({ answer: 'deny' })}>Deny <kbd aria-hidden="true">{MOD} ⌫</kbd></Button>
      <div class="more row">
        {#if decision.grant}
          <Button
            variant="ghost"
            size="sm"
            title="Adds the rule: {decision.grant.map(describeRule).join(', ')} ({MOD} Shift Enter)"
            onclick={() => onanswer({ answer: 'session' })}
          >
            Allow for this session
          </Button>
        {/if}
        <Button variant="ghost" size="sm" onclick={() => (words = '')}>Say why not…</Button>
      </div>
    {:else}
      <form class="row grow" onsubmit={denyWithWords}>
        <input
          class="grow"
          aria-label="What to do instead"
          placeholder="Tell the model what to do instead"
          bind:value={words}
          onkeydown={({ key }) => key === 'Escape' && (words = undefined)}
          {@attach (input) => input.focus()}
        />
        <Button variant="primary" type="submit">Deny</Button>
        <Button variant="ghost" onclick={() => (words = undefined)}>Back</Button>
      </form>
    {/if}
  {/snippet}
</Prompt>

<style>
  h2 {
    font-size: var(--text-md);
  }
  .more {
    gap: 0;
    margin-left: auto;
  }
  .hand {
    display: flex;
  }
  .hand,
  .again {
    color: var(--warn);
  }
  .subject {
    min-height: 2.25rem;
    max-height: 36dvh;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  pre {
    padding: 0.5rem 0.75rem;
    background: var(--sunken);
    font-size: var(--text-sm);
  }
  @container session (width < 50rem) or (height < 38rem) {
    kbd {
      display: none;
    }
    .more {
      margin-left: -0.5rem;
    }
  }
</style>
