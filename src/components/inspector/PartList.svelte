<script lang="ts">
  import { counted } from '../../../common/words';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import Fold from '../kit/Fold.svelte';
  import { formatCount } from '../kit/format';
  import { revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import RoleMark from '../kit/RoleMark.svelte';
  import type { Step } from '../ribbon/steps';
  import { tokensIn, type Part } from './parts';

  interface Props {
    title: string;
    parts: Part[];
    step: Step;
    /** The size of a part whose bar is full. */
    largest: number;
    fresh?: Part[];
    /** Which parts start unfolded. */
    unfolds?: (part: Part) => boolean;
    /** Starts as one line that names them all. */
    gathered?: boolean;
  }

  let { title, parts, step, largest, fresh = [], unfolds, gathered = false }: Props = $props();

  let limit = $state(40);
  const hidden = $derived(Math.max(0, parts.length - limit));
</script>

{#snippet list()}
  <ul class="plain-list">
    {#if hidden > 0}
      <li>
        <Button variant="ghost" size="sm" onclick={() => (limit *= 5)}>
          Show earlier ({formatCount(hidden)})
        </Button>
      </li>
    {/if}
    {#each parts.slice(hidden) as part, index (hidden + index)}
      <li>
        <Fold reveal open={unfolds?.(part) ?? false}>
          {#snippet summary()}
            <RoleMark role={part.role} />
            <span class="name mono truncate">{revealed(part.name)}</span>
            <span class="grow muted truncate">{revealed(part.preview)}</span>
            {#if fresh.includes(part)}<Badge tone="accent">new</Badge>{/if}
            <span class="meter">
              <span
                style:width="{Math.min(1, part.tokens / largest) * 100}%"
                style:background="var(--role-{part.role})"
              ></span>
            </span>
            <span class="tokens small numeric">{formatCount(tokensIn([part], step))}</span>
          {/snippet}
          <div class="text"><Output text={revealed(part.text)} /></div>
        </Fold>
      </li>
    {/each}
  </ul>
{/snippet}

{#if parts.length > 0}
  <section aria-label={title}>
    <div class="head row">
      <h3 class="eyebrow grow">{title}</h3>
      <span class="muted small numeric">{counted(tokensIn(parts, step), 'token')}</span>
    </div>
    <div class="box">
      {#if gathered}
        <Fold children={list}>
          {#snippet summary()}
            <RoleMark role="tools" />
            <span class="name mono">{counted(parts.length, 'schema')}</span>
            <span class="grow muted truncate">{revealed(parts.map(({ name }) => name).join(', '))}</span>
          {/snippet}
        </Fold>
      {:else}
        {@render list()}
      {/if}
    </div>
  </section>
{/if}

<style>
  .head {
    margin-bottom: 0.3125rem;
  }
  .box {
    --fold-padding: 0.1875rem 0.5rem 0.1875rem 0.625rem;
    --output-height: 24rem;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }
  ul:not(:first-child),
  li + li,
  .text {
    border-top: 1px solid var(--border);
  }
  .text {
    background: var(--sunken);
  }
  .name {
    flex: none;
    width: min(8.5rem, 36%);
  }
  .meter {
    display: flex;
    flex: none;
    justify-content: end;
    width: min(4rem, 10%);
    height: 0.3125rem;
  }
  .meter span {
    min-width: 1px;
    border-radius: 1px;
  }
  .tokens {
    flex: none;
    min-width: 2.25rem;
    text-align: right;
  }
</style>
