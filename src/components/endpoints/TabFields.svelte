<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { fileName } from '../../model/tab/files';
  import Button from '../kit/Button.svelte';
  import Field from '../kit/Field.svelte';
  import type { EndpointForm } from './form.svelte';

  let { form }: { form: EndpointForm } = $props();

  const draft = $derived(form.draft);
  const isFile = $derived(draft.address.startsWith('file:///'));
  let chooser: HTMLInputElement;

  const SUGGESTION = 'https://huggingface.co/Qwen/Qwen3-0.6B-GGUF/resolve/main/Qwen3-0.6B-Q8_0.gguf';

  function useLink(link: string): void {
    form.openFiles([]);
    draft.address = link;
  }
</script>

<p class="muted small">
  Nothing to install: llama.cpp runs in this tab, and the browser keeps the model for use offline. It is
  slower than a server, so choose a small model, of at most 2 GB a file.
</p>
<div class="row wrap">
  <Button icon={FolderOpen} onclick={() => chooser.click()}>Open a GGUF file</Button>
  {#if isFile}
    <span class="mono truncate">{fileName(draft.address)}</span>
  {:else}
    <Button variant="ghost" onclick={() => useLink(SUGGESTION)}>Suggest one: Qwen3 0.6B, 640 MB</Button>
  {/if}
  <input
    bind:this={chooser}
    type="file"
    accept=".gguf"
    multiple
    hidden
    onchange={() => form.openFiles([...(chooser.files ?? [])])}
  />
</div>
<Field label="Or a link to one" hint="It is downloaded once." error={form.errors.address}>
  <input
    class="mono"
    inputmode="url"
    spellcheck="false"
    placeholder="https://huggingface.co/…/model.gguf"
    bind:value={() => (isFile ? '' : draft.address), useLink}
  />
</Field>
