import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { startSimulator } from '../../src/session/simulator.ts'
import { startLiteLlm } from '../live/litellm.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { startOllama } from '../live/ollama.ts'
import { modelFile } from '../live/provision.ts'
import { FAMILIES } from '../rig/families.ts'
import { templateFile } from '../rig/model-folder.ts'
import { startRig } from '../rig/start.ts'
import { confirmFindings } from './confirm-findings.ts'
import { TOOL_EVAL } from './measure.ts'

// Runs a suite against a real server, and for `fuzz` tries each finding's repro.sh. After `npm run build`:
//   npx tsx test/bench/servers.ts SERVER[@VERSION] MODEL SUITE [flags of tool-eval]
//
//   SERVER   MODEL
//   llama    135M, 360M, 1.7B or granite. `135M+qwen3.6` adds a family's template, and so its parser.
//   ollama   135M, 360M or 1.7B
//   litellm  as for llama, or `simulator`, where every finding is the proxy's
//   vllm     a family of test/rig/families.ts, which a perfect model plays
//
// The path of a .gguf file can stand for a model's name. llama@8646-native is that build with AVX.
// TEST_CONTEXT_SIZE sets the window, and TEST_QUANTISATION=Q4_0 makes a model faster.
// After a SIGINT to this process alone, the findings so far are tried.

const [named = '', modelName = '', suite, ...flags] = process.argv.slice(2)
const [kind, version] = named.split('@')
const [size, family] = modelName.split('+')
const contextSize = Number(process.env.TEST_CONTEXT_SIZE ?? 8192)
const quantisation = process.env.TEST_QUANTISATION ?? (size === '1.7B' ? 'Q4_0' : 'Q8_0')
const model = () => (size.endsWith('.gguf') ? resolve(size) : modelFile(size, quantisation))
const started = []

async function keep(starting) {
  const server = await starting
  started.unshift(server)
  return server
}

function llama(build) {
  const own = size === 'granite' ? null : undefined
  const template = family ? templateFile(FAMILIES[family].template) : own
  return keep(
    startLlamaServer({ build, model: model(), template, args: ['-c', String(contextSize)] }),
  )
}

const SERVERS = {
  llama: () => llama(version),
  ollama: () => keep(startOllama(model(), contextSize, version)),
  async litellm() {
    const engine = await (size === 'simulator' ? keep(startSimulator({ contextSize })) : llama())
    return keep(startLiteLlm(engine.baseUrl, contextSize, version))
  },
  vllm: async () => keep(startRig(await keep(startSimulator()), { family: modelName, version })),
}

const recordsIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .map((id) => join(folder, id, 'record.json'))
    .filter(existsSync)

if (!SERVERS[kind] || !suite) {
  throw new Error('Give llama, ollama, litellm or vllm, a model and a suite.')
}
try {
  const server = await SERVERS[kind]()
  const runs = resolve('.tool-eval', `${named}-${basename(modelName)}`)
  const [command, ...args] = [...TOOL_EVAL, '--base-url', server.baseUrl, '--suites', suite]
  const env = { ...process.env, TOOL_EVAL_API_KEY: server.apiKey }
  const earlier = recordsIn(runs)
  const child = spawn(command, [...args, ...flags, '--output-dir', runs], { stdio: 'inherit', env })
  // The run saves what it has, and the servers are stopped after it.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill('SIGINT'))
  ;[process.exitCode] = await once(child, 'exit')
  const record = recordsIn(runs).find((file) => !earlier.includes(file))
  if (record && suite === 'fuzz') {
    await confirmFindings(
      { folder: dirname(record), record: JSON.parse(readFileSync(record, 'utf8')) },
      server,
    )
  }
} finally {
  for (const server of started) await (server.stop ?? server.close)()
}
