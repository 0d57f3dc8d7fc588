import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { llamaBin, modelFile } from './provision.ts'
import { startServer } from './start-server.ts'

export const TOOL_TEMPLATE = fileURLToPath(new URL('smollm2-tools.jinja', import.meta.url))

/**
 * A port from below the range that the system hands out, so that no other socket is given it
 * while the server is still starting.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000)
    const server = createServer().listen(port, '127.0.0.1')
    if (await once(server, 'listening').catch(() => false)) {
      await once(server.close(), 'close')
      return port
    }
  }
}

/**
 * The words that start llama-server on loopback. Later `args` win over earlier ones.
 * With `template: null` the model's own template is used.
 */
export function llamaCommand(
  port,
  { build, model = modelFile(), template = TOOL_TEMPLATE, args = [] } = {},
) {
  return [
    join(llamaBin(build), 'llama-server'),
    ...['-m', model, '--host', '127.0.0.1', '--port', String(port), '-c', '8192', '-np', '1'],
    ...['--jinja', '--metrics', '--offline'],
    ...(template ? ['--chat-template-file', template] : []),
    ...args,
  ]
}

/** Starts a real llama-server and waits for it. The caller stops it. */
export async function startLlamaServer(options = {}) {
  const port = await freePort()
  return startServer(llamaCommand(port, options), { port, path: '/health' })
}
