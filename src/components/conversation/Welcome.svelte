<script lang="ts">
  import MessageSquareCode from '@lucide/svelte/icons/message-square-code';
  import Plug from '@lucide/svelte/icons/plug';
  import { filesOf } from '../../harness/log/files';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';
  import { offeredTask } from './transcript';

  const view = useView();

  const tasks = $derived.by(() => {
    if (filesOf(view.branch).size === 0) return ['Write a CSV parser with tests'];
    const testing = view.state.project?.tests.runnable ? ['Run the tests and fix what fails'] : [];
    return ['Explain how this project works', ...testing];
  });
</script>

{#if !view.writer}
  <Empty icon={MessageSquareCode} title="Nothing has been said yet" />
{:else if view.model && offeredTask(view.branch)}
  <Empty icon={MessageSquareCode} title="This link came with a task">
    It is in the message box, and nothing runs until you send it.
  </Empty>
{:else if view.model}
  <Empty icon={MessageSquareCode} title="What should the agent do?">
    It works on a copy of your files, in a sandbox in this tab. You can go back to any step.
    {#snippet actions()}
      {#each tasks as text (text)}
        <Button onclick={() => attempt(() => view.send({ text }))}>{text}</Button>
      {/each}
    {/snippet}
  </Empty>
{:else}
  <Empty icon={Plug} title="Connect a model to begin">
    Use a local server such as Ollama, any OpenAI-compatible endpoint, or a small model inside this tab. The
    files and the terminal work without one.
    {#snippet actions()}
      <Button variant="primary" onclick={() => (view.dialog = 'models')}>Choose a provider</Button>
    {/snippet}
  </Empty>
{/if}
