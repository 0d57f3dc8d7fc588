// Runs the tool-call scenarios on SmolLM2 and prints each verdict. Further flags go to tool-eval:
//   npm run build && npx tsx test/bench/catalogue-real-model.ts [360M|1.7B] [--categories K]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'

const cli = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))
const words = process.argv.slice(2)
const size = /^[\d.]+[MB]$/.test(words[0] ?? '') ? words.shift() : '360M'

const server = await startLlamaServer({ model: modelFile(size, size === '1.7B' ? 'Q4_0' : 'Q8_0') })
try {
  const limits = ['--max-tokens', '96', '--max-turns', '4', '--timeout', '600']
  const flags = ['--base-url', server.baseUrl, ...limits, ...words]
  await once(spawn(process.execPath, [cli, ...flags], { stdio: 'inherit' }), 'exit')
} finally {
  await server.stop()
}
