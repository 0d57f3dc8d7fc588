import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const self = fileURLToPath(import.meta.url)

/** A simulator in a process of its own, so that its time and memory are not the client's. */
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

if (process.argv[1] === self) {
  const { startSimulator } = await import('../../dist/src/plugin/simulator.js')
  const { baseUrl, usage } = await startSimulator(JSON.parse(process.argv[2]))
  process.on('message', () => process.send({ ...usage, cpuSeconds: process.cpuUsage().user / 1e6 }))
  process.on('disconnect', () => process.exit())
  process.send(baseUrl)
}
