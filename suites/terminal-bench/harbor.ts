import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { UsageError } from '../../src/errors.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'

const OUTPUT_KEPT = 4000
const DOCKER_TIMEOUT_MS = 30_000

/** Harbor and LiteLLM otherwise call home, and we contact only what the user named. */
const QUIET = { HARBOR_TELEMETRY: '0', LITELLM_LOCAL_MODEL_COST_MAP: 'True', NO_COLOR: '1' }

export interface Finished {
  ok: boolean
  /** The end of what it printed, on one line. */
  said: string
}

interface HarborOptions {
  cwd?: string
  env?: Record<string, string>
  signal?: AbortSignal
}

export async function runHarbor(args: string[], options: HarborOptions): Promise<Finished> {
  const finished = await execute('harbor', args, { ...options, env: { ...QUIET, ...options.env } })
  if (finished) return finished
  throw new UsageError(
    'terminal-bench needs Harbor, and there is no harbor on the PATH. Install it with ' +
      '"uv tool install harbor", or read a finished job with --dataset.',
  )
}

export async function requireDocker(): Promise<void> {
  const signal = AbortSignal.timeout(DOCKER_TIMEOUT_MS)
  const info = await execute('docker', ['info', '--format', '{{.ServerVersion}}'], {
    signal,
  }).catch(() => ({ ok: false, said: 'it did not answer' }))
  if (info?.ok) return
  throw new UsageError(
    `terminal-bench needs a container engine, and ${info ? `"docker info" failed (${info.said})` : 'there is no docker on the PATH'}. ` +
      'Start Docker, or name another sandbox, as in --harbor-args "--env podman".',
  )
}

/** Gives `undefined` when there is no such program. */
async function execute(
  program: string,
  args: string[],
  { cwd, env, signal }: HarborOptions,
): Promise<Finished | undefined> {
  const child = spawn(program, args, {
    cwd,
    signal,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    // On an interrupt, Harbor removes its containers before it exits.
    killSignal: 'SIGINT',
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-OUTPUT_KEPT)
    })
  }
  try {
    const [code] = await once(child, 'close')
    const plain = oneLine(output.replace(/[\u2500-\u257F]/g, ' '))
    return { ok: code === 0, said: shorten(plain, 400) || `exit code ${code}` }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}
