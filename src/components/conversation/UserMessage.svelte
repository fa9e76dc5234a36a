<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { EntryOf } from '../../harness/log/entry';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import { oneAtATime } from '../kit/once';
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

  async function fork(text: string): Promise<void> {
    // This row goes when its message is taken back.
    const message = entry;
    const images = await readImages(message);
    await view.undo(message);
    await view.send({ text, images, plan: message.plan });
  }

  const submit = oneAtATime(async (event) => {
    event.preventDefault();
    const text = draft?.trim();
    if (!view.model) view.dialog = 'models';
    else if (text) await attempt(() => fork(text));
  });

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') draft = undefined;
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) void submit(event);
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
        <span class="hint muted small">
          The agent’s work from here is taken back. Yours stays, and so does the old branch.
        </span>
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
  .hint {
    flex: 1 1 14rem;
  }
  .pictures {
    min-height: 7.5rem;
  }
</style>
