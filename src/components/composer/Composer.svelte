<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import ImagePlus from '@lucide/svelte/icons/image-plus';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import Square from '@lucide/svelte/icons/square';
  import X from '@lucide/svelte/icons/x';
  import { onMount, tick, untrack } from 'svelte';
  import type { EntryOf } from '../../harness/log/entry';
  import { Mode } from '../../harness/policy/rule';
  import Picture from '../conversation/Picture.svelte';
  import { offeredTask } from '../conversation/transcript';
  import { MODE_NAMES } from '../conversation/words';
  import ModelPicker from '../endpoints/ModelPicker.svelte';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { PaletteCommand } from '../palette/command';
  import { filePaths } from '../session/commands';
  import { useView } from '../session/view.svelte';
  import { remembered } from '../shell/remembered.svelte';
  import { slashCommandIn } from './completion';
  import { IMAGE_TYPES, MAX_IMAGES, readImage, type AttachedImage } from '../../../common/images';
  import MessageBox from './MessageBox.svelte';

  let { commands }: { commands: PaletteCommand[] } = $props();

  const view = useView();
  const { session } = view;

  const draft = remembered(
    `draft.${session.state.record.id}`,
    (stored): string => stored ?? offeredTask(session.state.history),
    'sessionStorage',
  );
  let images = $state.raw<AttachedImage[]>([]);
  let box: MessageBox;
  let chooser: HTMLInputElement;

  const paths = $derived(filePaths(view));
  const empty = $derived(!draft.value.trim() && images.length === 0);

  $effect(() => {
    const message = view.takenBack;
    if (message) untrack(() => void attempt(() => putBack(message)));
  });

  $effect(() => {
    const text = view.addition;
    if (text) untrack(() => void add(text));
  });

  async function add(text: string): Promise<void> {
    view.addition = undefined;
    draft.value = [draft.value.trimEnd(), text].filter(Boolean).join('\n');
    await tick();
    box.focus();
  }

  async function putBack(message: EntryOf<'user'>): Promise<void> {
    view.takenBack = undefined;
    draft.value = [message.text, draft.value].filter(Boolean).join('\n');
    view.planFirst ||= message.plan ?? false;
    const stored = await Promise.all((message.images ?? []).map(({ hash }) => session.readBlob(hash)));
    const files = (message.images ?? []).flatMap(({ mediaType: type }, index) =>
      stored[index] ? [new File([stored[index].slice()], 'image', { type })] : [],
    );
    await attach(files);
  }

  /** Answers whether the text was taken. A message waits in the box until there is a model. */
  async function deliver(text: string, attached: AttachedImage[]): Promise<boolean> {
    const slash = slashCommandIn(text, commands);
    if (slash) {
      images = attached;
      await slash.command.run(slash.rest);
      return true;
    }
    if (!view.model) {
      view.dialog = 'models';
      return false;
    }
    await view.send({ text, images: attached, plan: view.planFirst });
    view.planFirst = false;
    return true;
  }

  async function send(): Promise<void> {
    if (empty) return;
    const [text, attached] = [draft.value.trim(), images];
    [draft.value, images] = ['', []];
    let isTaken = false;
    await attempt(async () => (isTaken = await deliver(text, attached)));
    if (isTaken) return;
    [draft.value, images] = [[text, draft.value].filter(Boolean).join('\n'), attached];
  }

  async function attach(files: Iterable<File>): Promise<void> {
    for (const file of [...files]) {
      if (images.length >= MAX_IMAGES) throw new Error(`A message holds at most ${MAX_IMAGES} images.`);
      const image = await readImage(file);
      images = [...images, image];
    }
  }

  function onpaste(event: ClipboardEvent): void {
    const data = event.clipboardData;
    // Office programs put a picture of copied text beside the text itself.
    if (!data?.files.length || data.types.includes('text/rtf')) return;
    event.preventDefault();
    void attempt(() => attach(data.files));
  }

  function ondrop(event: DragEvent): void {
    const files = event.dataTransfer?.files;
    if (!files?.length) return;
    event.preventDefault();
    void attempt(() => attach(files));
  }

  async function onchosen(): Promise<void> {
    await attempt(() => attach(chooser.files ?? []));
    chooser.value = '';
  }

  const stop = (): Promise<boolean> => attempt(() => session.stop());

  onMount(() => {
    // In an embed, taking the focus would scroll the page around it.
    if (window === top && session.state.record.origin !== 'demo' && matchMedia('(pointer: fine)').matches)
      box.focus();
  });
</script>

<div
  class="composer"
  role="group"
  aria-label="New message"
  {ondrop}
  ondragover={(event) => event.preventDefault()}
>
  {#if images.length > 0}
    <ul class="images row wrap plain-list">
      {#each images as image (image)}
        <li class="row">
          <Picture {...image} alt="Attached by you" />
          <Button
            variant="ghost"
            size="sm"
            icon={X}
            label="Remove the image"
            onclick={() => (images = images.filter((other) => other !== image))}
          />
        </li>
      {/each}
    </ul>
  {/if}
  <MessageBox
    bind:this={box}
    bind:text={draft.value}
    placeholder={view.running
      ? 'Steer the agent at its next step'
      : 'Describe a task. @ for files, / for commands'}
    {commands}
    paths={() => paths}
    {onpaste}
    onsend={send}
    onescape={() => view.running && stop()}
  />
  <div class="tools">
    <div class="choices">
      <ModelPicker value={view.model} onchange={(model) => attempt(() => session.configure({ model }))} />
      <select
        aria-label="Permissions"
        title="What the agent may do without asking"
        bind:value={() => view.settings.mode, (mode) => attempt(() => session.configure({ mode }))}
      >
        {#each Mode.options as mode (mode)}<option value={mode}>{MODE_NAMES[mode]} mode</option>{/each}
      </select>
    </div>
    <Button
      variant="ghost"
      icon={ListChecks}
      label="Plan first"
      aria-pressed={view.planFirst}
      children={view.planFirst ? planLabel : undefined}
      onclick={() => (view.planFirst = !view.planFirst)}
    />
    <Button variant="ghost" icon={ImagePlus} label="Attach an image" onclick={() => chooser.click()} />
    <input bind:this={chooser} type="file" accept={IMAGE_TYPES.join()} multiple hidden onchange={onchosen} />
    {#if view.running}<Button icon={Square} title="Stop (Esc)" onclick={stop}>Stop</Button>{/if}
    {#if !view.running || !empty}
      <Button variant="primary" icon={ArrowUp} label="Send" disabled={empty} onclick={send} />
    {/if}
  </div>
</div>

{#snippet planLabel()}Plan first{/snippet}

<style>
  .composer {
    position: relative;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-lg);
  }
  .composer:has(:global(textarea[name='message']:focus)) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  .images {
    --picture-height: 3.5rem;
    padding: 0.5rem 0.75rem 0;
  }
  .images li {
    align-items: start;
    gap: 0;
  }
  .tools,
  .choices {
    display: flex;
    align-items: center;
    gap: 0.125rem;
  }
  .tools {
    padding: 0.25rem 0.375rem 0.375rem;
  }
  .choices {
    flex: 1;
    min-width: 0;
  }
  select {
    flex: none;
    border-color: transparent;
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 500;
    field-sizing: content;
  }
  select:hover {
    background-color: var(--hover);
  }
</style>
