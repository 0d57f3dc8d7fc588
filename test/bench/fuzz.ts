// Scores the fuzz suite on simulated servers: healthy ones, planted bugs, and models that miscopy.
// npx tsx test/bench/fuzz.ts [healthy] [public] [planted] [miscopiers]
import { startSimulator } from '../../src/session/simulator.ts'
import { startGateway } from '../suites/fuzz/gateway.ts'
import { BUGS, MISCOPIERS } from '../suites/fuzz/planted.ts'
import { runCommand } from './run-command.ts'

const PUBLIC =
  'ref-as-string cut-at-delimiter stop-in-reasoning drops-tool-results blank-arguments changing-id stale-reply'

const failuresOf = ({ cases }) => cases.filter(({ outcome }) => outcome === 'fail')
const findingsOf = (record) => [
  ...new Set(
    failuresOf(record).map(
      ({ cause, finding, message }) => `${cause}: ${finding ?? message.split('\n')[0]}`,
    ),
  ),
]

function report(name, holds, record) {
  const bytes = Math.max(0, ...record.cases.map(({ metrics }) => metrics.shrunkBytes ?? 0))
  console.log([holds ? 'ok' : 'MISSED', name, `${bytes} bytes`, ...findingsOf(record)].join(' | '))
  if (!holds) process.exitCode = 1
}

async function behind(bug) {
  const simulator = await startSimulator()
  const gateway = await startGateway(simulator.baseUrl, bug)
  const record = await runCommand(['--suites', 'fuzz', '--base-url', gateway.baseUrl])
  gateway.close()
  await simulator.close()
  return record
}

const PARTS = {
  async healthy() {
    for (let seed = 1; seed <= 20; seed++) {
      const record = await runCommand([
        '--simulator',
        '--suites',
        'fuzz',
        '--seed',
        `${seed}`,
        '--fuzz-cases',
        '100',
      ])
      report(
        `seed ${seed}`,
        record.cases.every(({ outcome }) => outcome === 'pass'),
        record,
      )
    }
  },
  async public() {
    for (const fault of PUBLIC.split(' ')) {
      const record = await runCommand([
        '--simulator',
        '--fault',
        fault,
        '--suites',
        'protocol',
        'fuzz',
        'stability',
      ])
      report(fault, failuresOf(record).length > 0, record)
    }
  },
  async planted() {
    for (const [name, [bug, trigger]] of Object.entries(BUGS)) {
      const record = await behind(bug)
      const findings = findingsOf(record)
      report(name, findings.length === 1 && trigger.test(findings[0]), record)
    }
  },
  async miscopiers() {
    for (const [name, model] of Object.entries(MISCOPIERS)) {
      const record = await behind(model)
      report(name, failuresOf(record).length === 0, record)
    }
  },
}

const asked = process.argv.slice(2)
for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[part]()
