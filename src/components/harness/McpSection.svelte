<script lang="ts">
  import { counted } from '../../../common/words';
  import type { McpServer } from '../../harness/settings';
  import { problemWith } from '../../tools/mcp/server';
  import type { ToolInfo } from '../../worker/session';
  import Button from '../kit/Button.svelte';
  import Field from '../kit/Field.svelte';
  import type { Controls } from './controls';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  interface Props extends Controls {
    readonly: boolean;
    tools: ToolInfo[];
    warnings: string[];
  }

  let { settings, onchange, readonly, tools, warnings }: Props = $props();

  let name = $state('');
  let url = $state('');
  let problem = $state<ReturnType<typeof problemWith>>();

  const servers = $derived(settings.mcpServers);

  function add(event: SubmitEvent): void {
    event.preventDefault();
    const server = { name: name.trim(), url: url.trim() };
    problem = problemWith(server, servers);
    if (problem) return;
    onchange({ mcpServers: [...servers, server] });
    name = url = '';
  }

  function statusOf(server: McpServer): string {
    const count = tools.filter((tool) => tool.server === server.name).length;
    if (count > 0) return `${counted(count, 'tool')}, listed under Tools`;
    return warningsOf(server).length > 0 ? 'Not connected' : 'No tools so far';
  }

  const warningsOf = ({ name }: McpServer): string[] =>
    warnings.filter((warning) => warning.includes(`MCP server “${name}”`));
</script>

<Section title="MCP" status={counted(servers.length, 'server')} {readonly}>
  <p class="muted small">
    Tools from servers that speak Streamable HTTP. They work outside the sandbox, so each call asks unless a
    rule allows it.
  </p>
  {#if servers.length > 0}
    <ul class="plain-list" aria-label="MCP servers">
      {#each servers as server, index (index)}
        <Item
          note={statusOf(server)}
          warnings={warningsOf(server)}
          removal="Remove the server {server.name}"
          onremove={() => onchange({ mcpServers: servers.filter((other) => other !== server) })}
        >
          <strong>{server.name}</strong> <code class="muted">{server.url}</code>
        </Item>
      {/each}
    </ul>
  {/if}
  <form class="stack" aria-label="New MCP server" onsubmit={add}>
    <Field label="Name" error={problem?.name}>
      <input required placeholder="docs" autocapitalize="off" bind:value={name} />
    </Field>
    <Field
      label="Address"
      hint="It must allow the origin {location.origin}, and allow and expose the Mcp-* headers."
      error={problem?.url}
    >
      <input
        required
        inputmode="url"
        spellcheck="false"
        placeholder="http://localhost:3000/mcp"
        bind:value={url}
      />
    </Field>
    <div><Button type="submit">Add server</Button></div>
  </form>
</Section>
