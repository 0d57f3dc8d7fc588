import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gateLlamaServer } from '../live/gate-run.ts'

// The gate on a real llama-server with SmolLM2 135M. Build first. Other words go to tool-eval.
// npx tsx test/bench/gate-llama.ts [FLAG...]

const dir = mkdtempSync(join(tmpdir(), 'tool-eval-gate-'))
const STEPS = [
  ['baseline: build 8646, Q8_0', { build: '8646' }, ['--update']],
  ['the same, restarted', { build: '8646' }],
  ['build 9222', { build: '9222' }],
]

try {
  for (const [name, server, more = []] of STEPS) {
    const flags = ['--categories', 'small', ...process.argv.slice(2), ...more]
    const { code, record, report } = await gateLlamaServer(server, dir, flags)
    const tries = record.cases.length + (record.reruns?.length ?? 0)
    console.log(`\n== ${name}: exit ${code}, score ${record.score}, ${tries} case runs`)
    console.log(
      report.slice(report.search(/^(Gate: |\S+: baseline )/m), report.lastIndexOf('\nReport: ')),
    )
  }
} finally {
  rmSync(dir, { recursive: true, force: true })
}
