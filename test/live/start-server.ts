import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

/** Starts a server on a loopback port and waits until `path` answers. The caller stops it. */
export async function startServer([command, ...args], { port, path, env = {} }) {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let log = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      log = (log + text).slice(-4000)
    })
  }
  const exited = once(child, 'exit')
  const origin = `http://127.0.0.1:${port}`
  while (!(await fetch(origin + path).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${command} stopped:\n${log}`)
    await sleep(200)
  }
  return {
    origin,
    baseUrl: `${origin}/v1`,
    /** The end of what it has printed. */
    log: () => log,
    // A server that is asked to stop takes its own children along.
    async stop() {
      child.kill('SIGTERM')
      const timer = setTimeout(() => child.kill('SIGKILL'), 5000)
      await exited
      clearTimeout(timer)
    },
  }
}
