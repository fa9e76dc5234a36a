<script lang="ts" module>
  export const REFERENCES = { product: 'Tabwright’s code', script: 'Script', types: 'Types' } as const;
</script>

<script lang="ts">
  import type { Lesson } from '../../../workshop/course/course';
  import Editor from '../../files/Editor.svelte';
  import Lazy from '../../kit/Lazy.svelte';

  /** Code to read beside the exercise. */
  let { lesson, kind }: { lesson: Lesson; kind: keyof typeof REFERENCES } = $props();

  let chosen = $state<string>();

  async function load(): Promise<Record<string, string>> {
    if (kind === 'script') return lesson.code;
    if (kind === 'types') return { 'tabwright.ts': (await import('virtual:lesson-types')).default };
    const { productSource } = await import('../../../workshop/product-source');
    const missing = '// This version of Tabwright has no such file.';
    return Object.fromEntries(lesson.source.map((path) => [`src/${path}`, productSource(path) ?? missing]));
  }
</script>

<Lazy {load}>
  {#snippet children(files)}
    {const path = $derived(chosen ?? Object.keys(files)[0] ?? '')}
    <div class="bar">
      <select
        class="mono"
        aria-label="File to read"
        value={path}
        onchange={(event) => (chosen = event.currentTarget.value)}
      >
        {#each Object.keys(files) as name (name)}<option>{name}</option>{/each}
      </select>
    </div>
    {#key path}<Editor {path} text={files[path] ?? ''} readonly onedit={() => {}} onsave={() => {}} />{/key}
  {/snippet}
</Lazy>

<style>
  .bar {
    padding: 0.375rem 0.5rem 0;
  }
</style>
