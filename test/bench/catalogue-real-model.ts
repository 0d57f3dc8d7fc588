// Runs the tool-call scenarios on SmolLM2 1.7B and prints each verdict. Flags go to tool-eval:
//   npm run build && npx tsx test/bench/catalogue-real-model.ts [--categories K]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'

const cli = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))
const server = await startLlamaServer({ model: modelFile('1.7B', 'Q4_0') })
try {
  const flags = ['--base-url', server.baseUrl, '--max-tokens', '128', '--timeout', '600']
  await once(
    spawn(process.execPath, [cli, ...flags, ...process.argv.slice(2)], { stdio: 'inherit' }),
    'exit',
  )
} finally {
  await server.stop()
}
