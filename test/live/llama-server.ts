import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { llamaBin, modelFile } from './provision.ts'

export const TOOL_TEMPLATE = fileURLToPath(new URL('smollm2-tools.jinja', import.meta.url))

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** The words that start llama-server on loopback. Later `args` win over earlier ones. */
export function llamaCommand(
  port,
  { build, model = modelFile(), template = TOOL_TEMPLATE, args = [] } = {},
) {
  return [
    join(llamaBin(build), 'llama-server'),
    ...['-m', model, '--host', '127.0.0.1', '--port', String(port), '-c', '8192', '-np', '1'],
    ...['--jinja', '--chat-template-file', template, '--metrics', '--offline', ...args],
  ]
}

/** Starts a real llama-server and waits for it. The caller stops it. */
export async function startLlamaServer(options = {}) {
  const port = await freePort()
  const [command, ...args] = llamaCommand(port, options)
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] })
  let log = ''
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-4000)
  })
  const exited = once(child, 'exit')
  const origin = `http://127.0.0.1:${port}`
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`llama-server stopped:\n${log}`)
    await sleep(200)
  }
  return {
    origin,
    baseUrl: `${origin}/v1`,
    async stop() {
      child.kill('SIGKILL')
      await exited
    },
  }
}
