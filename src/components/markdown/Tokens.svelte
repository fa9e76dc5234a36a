<script lang="ts">
  import type { MarkedToken, Token } from 'marked';
  import CopyButton from '../kit/CopyButton.svelte';
  import { revealed } from '../kit/inert';
  import { safeHref } from './blocks';
  import Code from './Code.svelte';
  import { decodeEntities } from './entities';

  /** Each token becomes an element of our choosing. Nothing that a model wrote is ever set as HTML. */
  let { tokens, growing }: { tokens: Token[]; growing: boolean } = $props();

  const MAX_DEPTH = 16;
  const TAGS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', em: 'em', del: 'del' };

  const words = (text: string): string => revealed(decodeEntities(text));
</script>

{#snippet all(list: Token[], depth: number)}
  {#each list as token, index (index)}{@render one(token as MarkedToken, depth + 1)}{/each}
{/snippet}

{#snippet one(token: MarkedToken, depth: number)}
  {#if depth > MAX_DEPTH}
    {revealed(token.raw)}
  {:else if token.type === 'text' && token.tokens}
    {@render all(token.tokens, depth)}
  {:else if token.type === 'text' || token.type === 'escape'}
    {words(token.text)}
  {:else if token.type === 'paragraph' || token.type === 'blockquote' || token.type === 'strong' || token.type === 'em' || token.type === 'del'}
    <svelte:element this={TAGS[token.type]}>{@render all(token.tokens, depth)}</svelte:element>
  {:else if token.type === 'heading'}
    <svelte:element this={token.depth < 3 ? 'h3' : 'h4'}>{@render all(token.tokens, depth)}</svelte:element>
  {:else if token.type === 'codespan'}
    <code class="inline">{revealed(token.text)}</code>
  {:else if token.type === 'code'}
    {const language = $derived(token.lang?.split(/\s/)[0]?.toLowerCase() ?? '')}
    {const code = $derived(revealed(token.text))}
    <div class="block">
      <pre><Code {code} {language} growing={growing && token === tokens.at(-1)} /></pre>
      <CopyButton label="Copy code" text={() => code} />
    </div>
  {:else if token.type === 'link' || token.type === 'image'}
    {const href = $derived(safeHref(decodeEntities(token.href)))}
    <svelte:element this={href ? 'a' : 'span'} {href} title={href} target="_blank" rel="noopener noreferrer">
      {#if token.type === 'link'}
        {@render all(token.tokens, depth)}
      {:else}
        [image not loaded{token.text && `: ${words(token.text)}`}]
      {/if}
    </svelte:element>
  {:else if token.type === 'list'}
    <svelte:element this={token.ordered ? 'ol' : 'ul'} start={token.start === '' ? undefined : token.start}>
      {#each token.items as item, index (index)}<li>{@render all(item.tokens, depth)}</li>{/each}
    </svelte:element>
  {:else if token.type === 'table'}
    <table>
      <tbody>
        {#each [token.header, ...token.rows] as cells, row (row)}
          <tr>
            {#each cells as cell, column (column)}
              <svelte:element this={cell.header ? 'th' : 'td'} style:text-align={cell.align}>
                {@render all(cell.tokens, depth)}
              </svelte:element>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {:else if token.type === 'checkbox'}
    {token.checked ? '☑ ' : '☐ '}
  {:else if token.type === 'br' || token.type === 'hr'}
    <svelte:element this={token.type} />
  {:else if token.type === 'html' && token.block}
    <p class="source">{revealed(token.raw.trim())}</p>
  {:else if token.type !== 'space' && token.type !== 'def'}
    {revealed(token.raw)}
  {/if}
{/snippet}

{@render all(tokens, 0)}

<style>
  :is(p, ul, ol, blockquote, table, .block, h3, h4):not(:first-child) {
    margin-top: 0.6em;
  }
  h3 {
    font-size: 1.1em;
  }
  ul,
  ol {
    padding-left: 1.5em;
  }
  blockquote {
    margin: 0;
    padding-left: 0.75em;
    border-left: 2px solid var(--border-strong);
    color: var(--muted);
  }
  hr {
    border: 0;
    border-top: 1px solid var(--border);
  }
  table {
    max-width: 100%;
    font-size: var(--text-sm);
  }
  .source {
    white-space: pre-wrap;
  }
  .inline {
    padding: 0.1em 0.3em;
    border-radius: 0.25rem;
    background: var(--hover);
    font-size: 0.88em;
  }
  .block {
    display: flex;
    align-items: start;
    padding: 0.25rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
  pre {
    flex: 1;
    min-width: 0;
    padding: 0.2rem 0.5rem;
  }
</style>
