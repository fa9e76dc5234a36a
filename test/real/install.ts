import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE, findProgram, GGUF, MODEL, REPOSITORY, startOllama } from './servers';

const PACKAGES = { 'llama-server': 'llama.cpp=*=cpu*', ollama: 'ollama=*=cpu*' };
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];

/** Fetches whatever is missing into the cache: the two servers, and the model in both of their formats. */
export default async function install() {
  const weights = join(CACHE, MODEL);
  mkdirSync(weights, { recursive: true });
  for (const [name, spec] of Object.entries(PACKAGES)) {
    if (findProgram(name)) continue;
    if (!findProgram('micromamba'))
      throw new Error(`Put ${name} on PATH, or micromamba so that it can be installed.`);
    execFileSync('micromamba', ['create', '-qy', '-p', join(CACHE, name), '-c', 'conda-forge', spec], {
      stdio: 'inherit',
    });
  }
  for (const file of FILES)
    await download(`https://huggingface.co/${REPOSITORY}/resolve/main/${file}`, join(weights, file));
  await convert(weights);
}

async function download(url, path) {
  if (existsSync(path)) return;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  await writeFile(`${path}.part`, response.body);
  renameSync(`${path}.part`, path);
}

/** Ollama turns safetensors into a GGUF file, which llama.cpp and the tab then use too. */
async function convert(weights) {
  const server = await startOllama();
  const ollama = (...args) =>
    execFileSync(findProgram('ollama'), args, { env: server.env, stdio: 'pipe' }).toString();
  const create = (name, text, ...flags) => {
    writeFileSync(join(CACHE, 'Modelfile'), text);
    ollama('create', name, '-f', join(CACHE, 'Modelfile'), ...flags);
  };
  try {
    if (!existsSync(GGUF)) {
      create(MODEL, `FROM ${weights}\nPARAMETER num_thread 1`, '--quantize', 'q8_0');
      copyFileSync(/^FROM (.+)$/m.exec(ollama('show', MODEL, '--modelfile'))[1], GGUF);
    }
    create(
      `${MODEL}-tools`,
      `FROM ${MODEL}\nTEMPLATE """${readFileSync('test/real/tools.gotmpl', 'utf8')}"""`,
    );
  } finally {
    await server.stop();
  }
}
