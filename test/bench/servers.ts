import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { startSimulator } from '../../src/session/simulator.ts'
import { startLiteLlm } from '../live/litellm.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { startOllama } from '../live/ollama.ts'
import { modelFile } from '../live/provision.ts'
import { TOOL_EVAL } from './measure.ts'

// Runs a suite against a real server. After `npm run build`:
//   npx tsx test/bench/servers.ts SERVER MODEL SUITE [flags of tool-eval]
// SERVER is llama, ollama or litellm. MODEL is 135M, 360M or 1.7B, or `simulator` behind litellm,
// where every finding is then the proxy's. TEST_CONTEXT_SIZE sets the server's window.

const [kind, size, suite, ...flags] = process.argv.slice(2)
const contextSize = Number(process.env.TEST_CONTEXT_SIZE ?? 8192)
const model = () => modelFile(size, size === '1.7B' ? 'Q4_0' : 'Q8_0')
const started = []

async function keep(starting) {
  const server = await starting
  started.unshift(server)
  return server.baseUrl
}

const engine = () =>
  keep(
    size === 'simulator'
      ? startSimulator({ contextSize })
      : startLlamaServer({ model: model(), args: ['-c', String(contextSize)] }),
  )

const SERVERS = {
  llama: engine,
  ollama: () => keep(startOllama(model(), contextSize)),
  litellm: async () => keep(startLiteLlm(await engine(), contextSize)),
}

if (!SERVERS[kind] || !suite) throw new Error('Give llama, ollama or litellm, a model and a suite.')
try {
  const [command, ...args] = [...TOOL_EVAL, '--base-url', await SERVERS[kind](), '--suites', suite]
  const env = { ...process.env, TOOL_EVAL_API_KEY: started[0].apiKey }
  const child = spawn(command, [...args, ...flags], { stdio: 'inherit', env })
  // The run saves what it has, and the servers are stopped after it.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill('SIGINT'))
  ;[process.exitCode] = await once(child, 'exit')
} finally {
  for (const server of started) await (server.stop ?? server.close)()
}
