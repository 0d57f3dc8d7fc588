import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const self = fileURLToPath(import.meta.url)

/**
 * A simulator in a process of its own, so that its time and memory are not the client's. It gives
 * every prompt the text `reply`, or with `solves` only those that are not our scenarios.
 */
export async function forkSimulator(options) {
  const child = fork(self, [JSON.stringify(options)])
  const [baseUrl] = await once(child, 'message')
  return {
    baseUrl,
    /** Stops it, and gives its totals. */
    async stop() {
      child.send('stop')
      const [usage] = await once(child, 'message')
      child.kill()
      return usage
    },
  }
}

async function start({ reply, solves, ...options }) {
  const { listen } = await import('../../src/simulator/server.ts')
  const { suite } = await import('../../suites/tool-calls/index.ts')
  const play = solves ? await suite.createPlayer({ settings: { seed: 42 } }) : () => undefined
  return listen(options, (request) => play(request) ?? { content: reply })
}

if (process.argv[1] === self) {
  const { baseUrl, usage } = await start(JSON.parse(process.argv[2]))
  process.on('message', () => process.send(usage))
  process.on('disconnect', () => process.exit())
  process.send(baseUrl)
}
