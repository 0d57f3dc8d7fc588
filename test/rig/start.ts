import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { freePort } from '../live/llama-server.ts'
import { CACHE } from '../live/provision.ts'
import { startServer } from '../live/start-server.ts'
import { FAMILIES } from './families.ts'
import { rigPython, sglangPath, wheelFolder } from './install.ts'
import { writeModelFolder } from './model-folder.ts'

export const VLLM = { current: '0.35.0', old: '0.20.2' }

const ENGINES = {
  vllm: {
    version: VLLM.current,
    importPath: (version) => wheelFolder('vllm', version),
    toolParser: (family) => family.toolParser,
    args: (toolParser) => [
      ...['--host', '127.0.0.1', '--middleware', 'rig.KeepRequest', '--disable-log-stats'],
      ...['--enforce-eager', '--no-async-scheduling'],
      ...(toolParser ? ['--enable-auto-tool-choice'] : []),
    ],
  },
  sglang: {
    version: '1.0.1',
    importPath: sglangPath,
    toolParser: (family) => family.sglangToolParser ?? family.toolParser,
    args: () => [],
  },
}

/**
 * Starts vLLM's real API server on loopback, or with `engine: 'sglang'` SGLang's real chat route,
 * with `simulator` as a perfect model of `family`. `toolParser` and `reasoningParser` replace the
 * family's, and null leaves one out. `args` are more of vLLM's flags, such as `--stream-interval 4`.
 * The caller stops it.
 */
export async function startRig(simulator, { engine: name = 'vllm', ...options }) {
  const [engine, family] = [ENGINES[name], FAMILIES[options.family]]
  const { version = engine.version, contextSize = 65_536, args = [] } = options
  const { toolParser = engine.toolParser(family), reasoningParser = family.reasoningParser } =
    options
  const [port, model] = [await freePort(), writeModelFolder(family, contextSize)]
  const command = [
    ...[rigPython().python, fileURLToPath(new URL(`serve_${name}.py`, import.meta.url))],
    ...['--model', model, '--served-model-name', options.family, '--port', String(port)],
    ...(toolParser ? ['--tool-call-parser', toolParser] : []),
    ...(reasoningParser ? ['--reasoning-parser', reasoningParser] : []),
    ...engine.args(toolParser),
    ...args,
  ]
  const env = {
    RIG: JSON.stringify({ simulator: new URL(simulator.baseUrl).origin, family }),
    PYTHONPATH: engine.importPath(version),
    // Without kept bytecode, every start compiles vLLM and PyTorch again.
    PYTHONDONTWRITEBYTECODE: '',
    VLLM_CACHE_ROOT: join(CACHE, 'rig-vllm'),
    OMP_NUM_THREADS: '1',
    // With these three, it contacts nothing but the simulator.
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
