// What to do about each failure, for each server. Commands and settings stand between backticks.
import { isLocal, isLoopback } from '../../../common/addresses';
import type { Endpoint } from '../endpoint';
import { PRESETS } from '../presets';

type Target = Pick<Endpoint, 'preset' | 'baseUrl' | 'model' | 'api'>;

const ADVISED_WINDOW = 16_384;

/** A name from a server's list ends up in a command that someone pastes into a shell. */
function shellWord(text: string): string {
  const word = text.replaceAll('`', '') || 'MODEL';
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function startFix({ preset, baseUrl, model }: Target): string {
  const port = new URL(baseUrl).port || '80';
  const host = isLoopback(baseUrl) ? '' : ' --host 0.0.0.0';
  switch (preset) {
    case 'ollama': {
      const address =
        host || port !== '11434' ? `OLLAMA_HOST=${host ? '0.0.0.0' : '127.0.0.1'}:${port} ` : '';
      return `Start Ollama with \`${address}ollama serve\`, or correct the address.`;
    }
    case 'lmstudio':
      return `Start LM Studio's server with \`lms server start --cors --port ${port}\`, or correct the address.`;
    case 'llamacpp':
      return `Start it with \`llama-server -m MODEL.gguf --jinja${host} --port ${port}\`, or correct the address.`;
    case 'vllm':
      return `Start it with \`vllm serve ${shellWord(model)} --port ${port}\`, or correct the address.`;
    default:
      return PRESETS[preset].kind === 'hosted'
        ? 'Check your internet connection, and that no extension or firewall blocks this host.'
        : 'Start the server, or correct the address and port.';
  }
}

export function corsFix({ preset, baseUrl, api }: Target, origin: string): string {
  const allowed = shellWord(origin);
  const headers = `authorization, content-type${api === 'messages' ? ', anthropic-version, anthropic-dangerous-direct-browser-access' : ''}`;
  const forOllama = `start it with \`OLLAMA_ORIGINS=${allowed} ollama serve\``;
  switch (preset) {
    case 'ollama':
      return (
        `Quit Ollama, and ${forOllama}. ` +
        `For the macOS app, run \`launchctl setenv OLLAMA_ORIGINS ${allowed}\` and reopen it; ` +
        `on Windows, run \`setx OLLAMA_ORIGINS ${origin}\` and reopen it.`
      );
    case 'lmstudio':
      return 'Run `lms server start --cors`, or turn on Enable CORS in the server settings of LM Studio.';
    case 'llamacpp':
      return `Restart llama-server with \`--cors-origins ${allowed}\`.`;
    case 'vllm':
      return `Restart vLLM with \`--allowed-origins '["${origin}"]'\`.`;
    default:
      if (PRESETS[preset].kind === 'hosted') {
        return 'Check the key and its credit, since some providers hide a refusal from browsers. Remove any extra headers.';
      }
      // A server that refuses the page cannot be asked what it is.
      return (
        `Have the server answer OPTIONS and every other request with \`Access-Control-Allow-Origin: ${origin}\` ` +
        `and \`Access-Control-Allow-Headers: ${headers}\`, adding any extra headers you set.` +
        (isLocal(baseUrl) ? ` If it is Ollama, ${forOllama}.` : '')
      );
  }
}

/** Why a server turned a request away for its key. A key that was never sent is not a wrong one. */
export function keyProblem(target: Target, hasKey: boolean): { cause: string; fix: string } {
  if (hasKey) return { cause: 'did not accept the API key', fix: keyFix(target) };
  return {
    cause: 'needs an API key, and none was sent',
    fix: `${keyFix(target)} A key that is not remembered is kept only in the tab where it was entered.`,
  };
}

export function keyFix({ preset }: Target): string {
  const { keyPage } = PRESETS[preset];
  const source = keyPage ? `a key from ${keyPage}` : 'the key that the server expects';
  return `Enter ${source} in the endpoint's settings. On the command line, set \`OPENAI_API_KEY\`.`;
}

export function modelFix({ preset, model }: Target): string {
  if (preset === 'ollama') return `Run \`ollama pull ${shellWord(model)}\`, or choose a model from the list.`;
  if (preset === 'lmstudio') return `Run \`lms get ${shellWord(model)}\`, or choose a model from the list.`;
  return "Choose a model from the server's list, or check the name's spelling.";
}

export function toolsFix({ preset }: Target): string {
  const native = {
    llamacpp: 'restart llama-server with `--jinja` and a model that was trained for them',
    vllm: 'restart vLLM with `--enable-auto-tool-choice --tool-call-parser hermes`, or the parser for your model',
    ollama: 'use a model that has them, such as `ollama pull qwen3`',
  }[preset as string];
  return `For native tool calls, ${native ?? 'choose a model that has them'}.`;
}

export function windowFix({ preset, model }: Target, now: number): string {
  const size = Math.max(ADVISED_WINDOW, now * 2);
  switch (preset) {
    case 'ollama':
      return `For a larger window, quit Ollama and start it with \`OLLAMA_CONTEXT_LENGTH=${size} ollama serve\`.`;
    case 'lmstudio':
      return `For a larger window, run \`lms load ${shellWord(model)} --context-length ${size}\`.`;
    case 'llamacpp':
      return `For a larger window, restart llama-server with \`-c ${size} -np 1\`.`;
    case 'vllm':
      return `For a larger window, restart vLLM with \`--max-model-len ${size}\`.`;
    case 'tab':
      return "For a larger window, raise Context window in the endpoint's settings.";
    default:
      return 'For a larger window, choose another model or raise the limit on the server.';
  }
}
