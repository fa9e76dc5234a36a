<script lang="ts">
  interface Props {
    encoding: string | undefined;
    disabled: boolean;
    onchoose: (encoding: string) => void;
  }

  let { encoding, disabled, onchoose }: Props = $props();

  const ENCODINGS = {
    'utf-8': 'UTF-8',
    'windows-1252': 'Western (Latin-1)',
    'windows-1250': 'Central European',
    'windows-1251': 'Cyrillic',
    'windows-1253': 'Greek',
    'windows-1254': 'Turkish',
    'windows-1255': 'Hebrew',
    'windows-1256': 'Arabic',
    'windows-874': 'Thai',
    gbk: 'Chinese (GBK)',
    big5: 'Chinese (Big5)',
    shift_jis: 'Japanese (Shift JIS)',
    'euc-jp': 'Japanese (EUC-JP)',
    'euc-kr': 'Korean (EUC-KR)',
  };
</script>

<select
  aria-label="Encoding"
  {disabled}
  value={encoding ?? ''}
  onchange={(event) => onchoose(event.currentTarget.value)}
>
  <option value="" disabled>Not UTF-8: open as…</option>
  {#each Object.entries(ENCODINGS) as [name, label] (name)}<option value={name}>{label}</option>{/each}
</select>

<style>
  select {
    width: auto;
    min-width: 0;
    min-height: 1.5rem;
    padding-block: 0;
    font-size: inherit;
  }
</style>
