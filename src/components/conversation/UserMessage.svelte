<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { EntryOf } from '../../harness/log/entry';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';
  import Aside from './Aside.svelte';
  import Pictures from './Pictures.svelte';

  let { entry, editable }: { entry: EntryOf<'user'>; editable: boolean } = $props();

  const view = useView();
  let draft = $state<string>();

  async function readImages({
    images = [],
  }: EntryOf<'user'>): Promise<{ mediaType: string; bytes: Uint8Array }[]> {
    const stored = await Promise.all(images.map(({ hash }) => view.session.readBlob(hash)));
    return images.flatMap(({ mediaType }, index) =>
      stored[index] ? [{ mediaType, bytes: stored[index] }] : [],
    );
  }

  /** The new branch runs with the model and settings on show, not those of the old message. */
  async function fork(text: string): Promise<void> {
    const { session, settings } = view;
    const images = await readImages(entry);
    await view.rewindBefore(entry);
    if (JSON.stringify(session.state.settings) !== JSON.stringify(settings))
      await session.configure(settings);
    await session.send({ text, images, plan: entry.plan });
  }

  function submit(event: Event): void {
    event.preventDefault();
    const text = draft?.trim();
    if (text) void attempt(() => fork(text));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') draft = undefined;
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) submit(event);
  }
</script>

<div class="message">
  {#if draft === undefined}
    <div class="said">
      <p class="grow">{revealed(entry.text)}</p>
      {#if entry.steering}<Badge tone="accent" title="Sent while the agent was working">steering</Badge>{/if}
      {#if editable}
        <Button
          variant="ghost"
          size="sm"
          icon={Pencil}
          label="Edit and fork"
          onclick={() => (draft = entry.text)}
        />
      {/if}
    </div>
  {:else}
    <form class="stack" onsubmit={submit}>
      <textarea
        aria-label="Edited message"
        rows="3"
        bind:value={draft}
        {onkeydown}
        {@attach (box) => box.focus()}></textarea>
      <div class="row wrap">
        <span class="grow muted small">Files go back to this point. The old branch stays.</span>
        <Button size="sm" onclick={() => (draft = undefined)}>Cancel</Button>
        <Button size="sm" variant="primary" type="submit" disabled={!draft.trim()}>Send as a fork</Button>
      </div>
    </form>
  {/if}
  {#if entry.images?.length}
    <div class="pictures">
      <Pictures images={entry.images} alt="Attached by you" />
    </div>
  {/if}
  {#each entry.attachments ?? [] as { path, text }, index (index)}
    <Aside icon={Paperclip} text={path}><Output text={revealed(text)} /></Aside>
  {/each}
</div>

<style>
  .message {
    padding: 0.4375rem 0.375rem 0.4375rem 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  .said {
    display: flex;
    align-items: start;
    gap: 0.5rem;
  }
  p {
    padding-block: 0.1rem;
    font-weight: 500;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  form {
    gap: 0.5rem;
    padding: 0.125rem;
  }
  .pictures {
    min-height: 7.5rem;
  }
</style>
