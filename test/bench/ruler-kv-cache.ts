// RULER on a real small model, with llama-server's key cache in f16 and in q4_0, then compared.
// Run `npm run build`, then `npx tsx test/bench/ruler-kv-cache.ts`. More arguments go to tool-eval.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startLlamaServer } from '../live/llama-server.ts'
import { TOOL_EVAL } from './measure.ts'

const cwd = mkdtempSync(join(tmpdir(), 'tool-eval-ruler-'))
const toolEval = (...args) =>
  once(spawn(TOOL_EVAL[0], [TOOL_EVAL[1], ...args], { cwd, stdio: 'inherit' }), 'close')

const runs = []
for (const type of ['f16', 'q4_0']) {
  const server = await startLlamaServer({ args: ['-ctk', type] })
  try {
    await toolEval(
      ...['--base-url', server.baseUrl, '--output-dir', type, '--label', `ctk=${type}`],
      ...['--suites', 'ruler', '--lengths', '512', '--samples', '4', '--max-tokens', '64'],
      ...process.argv.slice(2),
    )
  } finally {
    await server.stop()
  }
  runs.push(
    join(
      type,
      readdirSync(join(cwd, type)).find((name) => /^\d/.test(name)),
    ),
  )
}
await toolEval('compare', ...runs)
console.log(`The runs are in ${cwd}`)
