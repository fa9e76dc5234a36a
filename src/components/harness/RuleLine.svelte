<script lang="ts">
  import { describeRule, type Rule } from '../../harness/policy/rule';
  import Badge from '../kit/Badge.svelte';
  import { revealed } from '../kit/inert';
  import Item from './Item.svelte';

  interface Props {
    rule: Rule;
    origin?: string;
    ignored?: boolean;
    onremove?: () => void;
  }

  let { rule, origin, ignored, onremove }: Props = $props();

  const TONES = { allow: 'ok', ask: 'warn', deny: 'danger' } as const;

  const description = $derived(revealed(describeRule(rule)));
</script>

<Item
  note={[origin, rule.reason].filter(Boolean).join(' · ')}
  removal="Remove the rule {description}"
  {onremove}
>
  <Badge tone={ignored ? 'neutral' : TONES[rule.effect]}>{rule.effect}</Badge>
  <code>{description.slice(rule.effect.length + 1)}</code>
</Item>
