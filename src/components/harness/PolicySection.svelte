<script lang="ts">
  import { counted } from '../../../common/words';
  import type { PolicyFile } from '../../harness/policy/policy-file';
  import type { Rule } from '../../harness/policy/rule';
  import type { ToolInfo } from '../../worker/session';
  import { MODE_NAMES } from '../conversation/words';
  import Banner from '../kit/Banner.svelte';
  import Choice from './Choice.svelte';
  import type { Controls } from './controls';
  import RuleForm from './RuleForm.svelte';
  import RuleLine from './RuleLine.svelte';
  import Section from './Section.svelte';

  interface Props extends Controls {
    readonly: boolean;
    file: PolicyFile | undefined;
    tools: ToolInfo[];
  }

  let { settings, onchange, readonly, file, tools }: Props = $props();

  const MODES = {
    'read-only': { label: MODE_NAMES['read-only'], hint: 'Reads and runs the tests. No edits, no commands.' },
    ask: { label: MODE_NAMES.ask, hint: 'Asks before each edit and command.' },
    'auto-edit': { label: MODE_NAMES['auto-edit'], hint: 'Edits go ahead. Asks before each command.' },
    auto: { label: MODE_NAMES.auto, hint: 'Only rules, MCP calls and downloads still ask.' },
  };

  const project = $derived(file && 'rules' in file ? file : { rules: [], ignored: [] });
  const count = $derived(settings.rules.length + project.rules.length);
  const remove = (rule: Rule): void => onchange({ rules: settings.rules.filter((other) => other !== rule) });
</script>

<Section title="Policy" status="{MODES[settings.mode].label}, {counted(count, 'rule')}" open {readonly}>
  {#if file && 'problem' in file}
    <Banner tone="danger" title="policy.json is broken, so every call is denied">
      Mend or remove it. The fault: {file.problem}.
    </Banner>
  {/if}
  <Choice legend="Mode" options={MODES} value={settings.mode} onchange={(mode) => onchange({ mode })} />

  <h4 class="eyebrow">Rules</h4>
  <p class="muted small">
    Deny beats ask, ask beats allow, and a deny rule holds in every mode. In the embedded runtime, a deny rule
    on a path holds for every program. <strong>Other rules cannot see inside a program,</strong>
    and in a WebContainer none can: a script run by <code>node</code> can still delete or read a file.
  </p>
  {#if count + project.ignored.length > 0}
    <ul class="plain-list" aria-label="Rules">
      {#each project.rules as rule, index (index)}<RuleLine {rule} origin="From policy.json" />{/each}
      {#each project.ignored as rule, index (index)}
        <RuleLine {rule} ignored origin="Ignored: policy.json can only tighten" />
      {/each}
      {#each settings.rules as rule, index (index)}<RuleLine {rule} onremove={() => remove(rule)} />{/each}
    </ul>
  {/if}
  <RuleForm {tools} onadd={(rule) => onchange({ rules: [...settings.rules, rule] })} />
</Section>
