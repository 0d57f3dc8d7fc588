import '../support/built-ins.ts'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { planCases } from '../../src/plan/plan-cases.ts'
import { runCase } from '../../src/run/run-case.ts'
import { connect } from '../../src/server/connect.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { loadSuite } from '../../suites/index.ts'
import { printLine, TOOL_EVAL } from './measure.ts'

// The live heap of a timed soak against the simulator. After `npm run build`:
//   npx tsx test/bench/soak-memory.ts [REQUESTS]

const requests = Number(process.argv[2] ?? 20_000)
setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')
const simulator = spawn(TOOL_EVAL[0], [TOOL_EVAL[1], 'simulate', '--port', '0'])
const stop = new AbortController()
const heaps = []

try {
  const baseUrl = String(await once(simulator.stdout, 'data')).split('\n')[0]
  const flags = { baseUrl, soakDuration: '500h', cases: ['stability/stretch-1'] }
  const { settings } = resolveSettings({ name: 'default', flags })
  const { cases } = await planCases({ settings, root: process.cwd() }, loadSuite)
  const server = await connect({ settings, baseUrl, needsTools: true })
  const { send } = server.client
  let sent = 0
  server.client.send = (...args) => {
    if (++sent % (requests / 5) === 0) {
      collect()
      heaps.push(process.memoryUsage().heapUsed / 2 ** 20)
      printLine(`after ${sent} requests`, `${heaps.at(-1).toFixed(1)} MB`)
    }
    if (sent === requests) stop.abort()
    return send(...args)
  }
  const ended = await runCase(cases[0], { server, settings, signal: stop.signal }).catch(() => {})
  await server.connection.close()
  if (ended) throw new Error(`The soak ended early: ${ended.result.message}`)
  const ratio = heaps.at(-1) / heaps[0]
  printLine('last heap over first', ratio.toFixed(2), 'at most 1.1', ratio <= 1.1)
} finally {
  simulator.kill()
}
