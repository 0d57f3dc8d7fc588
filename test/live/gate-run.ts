import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { startLlamaServer } from './llama-server.ts'

const here = (path) => fileURLToPath(new URL(path, import.meta.url))

export const BROKEN_TEMPLATE = here('broken-template.jinja')

/** Starts a llama-server, runs the small scenarios on it against `cwd`'s baseline, and stops it. */
export async function gateLlamaServer(serverOptions, cwd, flags) {
  const server = await startLlamaServer({ ...serverOptions, args: ['-t', '1'] })
  try {
    const args = [
      ...[here('../../dist/src/cli/main.js'), '--base-url', server.origin, '--json'],
      ...['--include', here('gate-scenarios.ts'), '--max-tokens', '24'],
      ...['--baseline', 'baseline.json', ...flags],
    ]
    const env = { PATH: process.env.PATH, NO_COLOR: '1' }
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env,
      encoding: 'utf8',
    })
    if (!stdout) throw new Error(stderr)
    return { code: status, record: JSON.parse(stdout), report: stderr }
  } finally {
    await server.stop()
  }
}
