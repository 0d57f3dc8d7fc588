// What a coding sweep prefills, as a multiple of its longest prompt, on the simulator:
//   npm run build && npx tsx test/bench/coding-sweep.ts
import { execFile } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { startSimulator } from '../../src/session/simulator.ts'

const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))

for (const [contextSize, steps] of [
  [16_384, 5],
  [32_768, 5],
  [32_768, 14],
  [262_144, 14],
]) {
  const simulator = await startSimulator({ contextSize })
  const cwd = mkdtempSync(join(tmpdir(), 'coding-sweep-'))
  const flags = `--base-url ${simulator.baseUrl} --suites coding --context-pressure-sweep 0.3-1 --sweep-steps ${steps}`
  await promisify(execFile)(process.execPath, [CLI, ...flags.split(' ')], { cwd })
  const file = readdirSync(cwd, { recursive: true }).find((path) => path.endsWith('record.json'))
  const { cases } = JSON.parse(readFileSync(join(cwd, file), 'utf8'))
  const longest = Math.max(...cases.map(({ promptTokens }) => promptTokens))
  const ratio = (simulator.usage.promptTokens - simulator.usage.cachedTokens) / longest
  const passed = cases.filter(({ outcome }) => outcome === 'pass').length
  console.log(
    `${contextSize} tokens, ${steps} levels: ${ratio.toFixed(2)}×, ${passed} of ${cases.length} passed`,
  )
  await simulator.close()
  rmSync(cwd, { recursive: true })
}
