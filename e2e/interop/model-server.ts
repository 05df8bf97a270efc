// llama.cpp's server from conda-forge, with a small real model from Hugging Face.
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@belay/testkit';
import { eventually } from '../stack.ts';
import { here, installed, pythonWith, run, startServer } from './software.ts';

const LLAMA = 'llama.cpp=9222=cpu*';
const MODEL =
  'https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac';
const FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
const CONVERTER = here('python/model_to_gguf.py');

export const CONTEXT_TOKENS = 512;

async function install() {
  const converter = await readFile(CONVERTER, 'utf8');
  const [llama, model] = await Promise.all([
    installed('llama', LLAMA, (folder) =>
      run('micromamba', ['create', '--yes', '--prefix', folder, '--override-channels', '-c', 'conda-forge', LLAMA]),
    ),
    installed('smollm2', MODEL + converter, async (folder) => {
      await mkdir(folder);
      const urls = FILES.map((file) => `${MODEL}/${file}`);
      await run('curl', ['--fail', '--location', '--no-progress-meter', '--remote-name-all', ...urls], { cwd: folder });
      await run(join(await pythonWith('model'), 'python'), [CONVERTER, folder]);
      await rm(join(folder, 'model.safetensors'));
    }),
  ]);
  return { server: join(llama, 'bin/llama-server'), model: join(model, 'model.gguf') };
}

/** It always takes the likeliest token, so that a prompt has one answer. */
export async function startLlama(...more: string[]) {
  const [{ server, model }, port] = [await install(), await freePort()];
  const args = `--host 127.0.0.1 --port ${port} --offline --no-webui --no-warmup --threads 1 --parallel 1 --temp 0`;
  const limits = `--ctx-size ${CONTEXT_TOKENS} --predict 40`;
  const started = await startServer(server, ['--model', model, ...`${args} ${limits}`.split(' '), ...more], port);
  // It listens while it still loads the model.
  await eventually(async () => {
    if (!(await fetch(`${started.url}/health`)).ok) throw new Error(`llama.cpp is not ready:\n${started.output}`);
  });
  return started;
}
