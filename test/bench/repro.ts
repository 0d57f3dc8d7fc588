// For each fault of the simulator, writes the script of each finding and runs it on a fresh server
// with the fault and on a sound one. Usage: tsx test/bench/repro.ts [SUITES [FAULT...]]
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findingsOf } from '../../reporters/page/group-findings.ts'
import { writeRepro } from '../../src/repro/write-repro.ts'
import { startSimulator } from '../../src/session/simulator.ts'
import { runIn } from '../support/run.ts'

const [suites = 'protocol', ...faults] = process.argv.slice(2)
const root = mkdtempSync(join(tmpdir(), 'tool-eval-'))
const contextSize = 32_768
const tally = { scripts: 0, right: 0 }

async function exitCode(folder, faults) {
  const server = await startSimulator({ faults, contextSize })
  const { code, output } = await new Promise<{ code; output }>((resolve) =>
    execFile('sh', [join(folder, 'repro.sh'), server.baseUrl], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  )
  await server.close()
  return { code, output }
}

for (const fault of faults) {
  const record = await runIn(root, { simulator: true, fault, suites, contextSize, short: true })
  const findings = findingsOf(record).filter(({ lead }) => lead.requests)
  const codes = []
  for (const { lead } of findings) {
    for (const { folder, result } of writeRepro({ ...record, record }, lead, join(root, 'out'))) {
      const [bad, sound] = [await exitCode(folder, [fault]), await exitCode(folder, [])]
      codes.push(`${bad.code}/${sound.code}`)
      tally.scripts++
      if (bad.code === 1 && sound.code === 0) tally.right++
      else console.log(result.id, result.cause, result.fault, `\n${bad.output}${sound.output}`)
    }
  }
  console.log(fault, codes.join(' '))
}
console.log(`${tally.right} of ${tally.scripts} scripts gave 1 with the fault and 0 without.`)
rmSync(root, { recursive: true })
