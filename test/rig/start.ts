import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { freePort } from '../live/llama-server.ts'
import { CACHE } from '../live/provision.ts'
import { startServer } from '../live/start-server.ts'
import { FAMILIES } from './families.ts'
import { rigPython, wheelFolder } from './install.ts'
import { writeModelFolder } from './model-folder.ts'

export const VLLM = { current: '0.35.0', old: '0.20.2' }

/**
 * Starts vLLM's real API server on loopback, with `simulator` as a perfect model of `family`.
 * `toolParser` and `reasoningParser` replace the family's, and null leaves one out. `args` are more
 * of vLLM's flags, such as `--stream-interval 4`. The caller stops it.
 */
export async function startRig(simulator, options) {
  const { version = VLLM.current, contextSize = 65_536, args = [] } = options
  const family = FAMILIES[options.family]
  const { toolParser, reasoningParser } = { ...family, ...options }
  const [port, model] = [await freePort(), writeModelFolder(family, contextSize)]
  const command = [
    ...[rigPython().python, fileURLToPath(new URL('serve_vllm.py', import.meta.url))],
    ...['--model', model, '--served-model-name', options.family],
    ...['--host', '127.0.0.1', '--port', String(port), '--middleware', 'rig.KeepRequest'],
    ...['--disable-log-stats', '--enforce-eager', '--no-async-scheduling'],
    ...(toolParser ? ['--enable-auto-tool-choice', '--tool-call-parser', toolParser] : []),
    ...(reasoningParser ? ['--reasoning-parser', reasoningParser] : []),
    ...args,
  ]
  const env = {
    RIG: JSON.stringify({ simulator: new URL(simulator.baseUrl).origin, family }),
    PYTHONPATH: wheelFolder('vllm', version),
    // Without kept bytecode, every start compiles vLLM and PyTorch again.
    PYTHONDONTWRITEBYTECODE: '',
    VLLM_CACHE_ROOT: join(CACHE, 'rig-vllm'),
    OMP_NUM_THREADS: '1',
    // With these three, vLLM contacts nothing but the simulator.
    VLLM_HOST_IP: '127.0.0.1',
    VLLM_NO_USAGE_STATS: '1',
    HF_HUB_OFFLINE: '1',
  }
  try {
    return await startServer(command, { port, path: '/v1/models', env })
  } finally {
    rmSync(model, { recursive: true })
  }
}
