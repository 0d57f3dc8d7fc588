import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { freePort } from '../live/llama-server.ts'
import { CACHE, exec, installOnce } from '../live/provision.ts'
import { startServer } from '../live/start-server.ts'
import { rigPython } from '../rig/install.ts'
import { cpuVllmPath } from './vllm-build.ts'

const SAVE_MODEL = `import sys, huggingface_hub
huggingface_hub.snapshot_download("ibm-granite/granite-4.0-350m", local_dir=sys.argv[1],
    allow_patterns=["*.json", "*.jinja", "*.safetensors"])`

/** granite does not think. Asked to, it finds thinking open and never ends it, so only a budget does. */
const OPEN_THINKING =
  '{%- if add_generation_prompt and enable_thinking %}<think>Let me think. First,{% endif %}'

const DATE = `Today is {{ today | default('31 Dec 2025') }}.`

/**
 * Starts real vLLM on loopback with granite-4.0-350m, on one core. Its template writes the date that a
 * request gives as `today`. The caller stops it.
 */
export async function startVllm() {
  const { python } = rigPython()
  const model = dirname(installOnce('granite', (to) => exec(python, ['-c', SAVE_MODEL, to])))
  const template = DATE + readFileSync(join(model, 'chat_template.jinja'), 'utf8') + OPEN_THINKING
  const port = await freePort()
  const command = [
    ...['nice', '-n', '15', python, '-m', 'vllm.entrypoints.openai.api_server', '--model', model],
    ...['--served-model-name', 'granite', '--host', '127.0.0.1', '--port', String(port)],
    ...'--dtype float32 --enforce-eager --max-model-len 4096 --max-num-seqs 16'.split(' '),
    ...'--enable-auto-tool-choice --tool-call-parser granite4 --reasoning-parser qwen3'.split(' '),
    ...['--default-chat-template-kwargs', '{"enable_thinking": false}'],
    ...['--chat-template', template, '--enable-prefix-caching'],
  ]
  const env = {
    PYTHONPATH: cpuVllmPath(),
    PYTHONDONTWRITEBYTECODE: '',
    VLLM_TARGET_DEVICE: 'cpu',
    VLLM_CACHE_ROOT: join(CACHE, 'real-vllm'),
    VLLM_CPU_KVCACHE_SPACE: '3',
    VLLM_CPU_OMP_THREADS_BIND: 'nobind',
    // The engine and its worker share a process, since a waiting one spins.
    VLLM_ENABLE_V1_MULTIPROCESSING: '0',
    OMP_NUM_THREADS: '1',
    TORCHDYNAMO_DISABLE: '1',
    // With these, it contacts nothing and listens only on loopback.
    VLLM_HOST_IP: '127.0.0.1',
    GLOO_SOCKET_IFNAME: 'lo',
    VLLM_NO_USAGE_STATS: '1',
    HF_HUB_OFFLINE: '1',
  }
  return startServer(command, { port, path: '/v1/models', env })
}
