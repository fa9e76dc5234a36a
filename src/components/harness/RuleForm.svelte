<script lang="ts">
  import { Verdict, type Rule } from '../../harness/policy/rule';
  import type { ToolInfo } from '../../worker/session';
  import Button from '../kit/Button.svelte';
  import Field from '../kit/Field.svelte';

  let { tools, onadd }: { tools: ToolInfo[]; onadd: (rule: Rule) => void } = $props();

  const BLANK = { tool: '', command: '', path: '', reason: '' };

  let effect = $state<Verdict>('deny');
  let fields = $state({ ...BLANK });

  const given = $derived<Partial<typeof BLANK>>(
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) => (value.trim() ? [[key, value.trim()]] : [])),
    ),
  );

  function add(event: SubmitEvent): void {
    event.preventDefault();
    onadd({ effect, ...given });
    fields = { ...BLANK };
  }
</script>

<form aria-label="New rule" onsubmit={add}>
  <Field label="Effect">
    <select bind:value={effect}>
      {#each Verdict.options as option (option)}<option>{option}</option>{/each}
    </select>
  </Field>
  <Field label="Tool">
    <select bind:value={fields.tool}>
      <option value="">any</option>
      {#each tools as { name }, index (index)}<option>{name}</option>{/each}
      <option value="npm_install">npm downloads</option>
      <option value="pip_install">pip downloads</option>
    </select>
  </Field>
  <Field label="Command">
    <input placeholder="git push *" spellcheck="false" autocapitalize="off" bind:value={fields.command} />
  </Field>
  <Field label="Path">
    <input placeholder="migrations/**" spellcheck="false" autocapitalize="off" bind:value={fields.path} />
  </Field>
  <div class="last row">
    <div class="grow"><Field label="Reason, for the model"><input bind:value={fields.reason} /></Field></div>
    <Button type="submit" disabled={!given.tool && !given.command && !given.path}>Add rule</Button>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.5rem;
  }

  .last {
    grid-column: 1 / -1;
    align-items: end;
  }
</style>
