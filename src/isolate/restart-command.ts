import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { waitForServer } from '../server/wait.ts'
import type { Target } from '../settings/target.ts'
import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'

/** Runs the target's restart command, and waits up to `seconds` for its server to be ready. */
export async function restartByCommand(
  { settings, root }: Target,
  seconds: number,
  signal: AbortSignal,
): Promise<void> {
  const { restartCommand = '', baseUrl = '' } = settings
  await runRestartCommand(restartCommand, root, signal)
  await waitForServer({ server: { ...settings, baseUrl }, seconds, signal })
}

/** A server that the command leaves in the background lives on. */
async function runRestartCommand(command: string, cwd: string, signal: AbortSignal): Promise<void> {
  // A pipe would be inherited by that server, and would kill it when this process ends.
  const folder = mkdtempSync(join(tmpdir(), 'tool-eval-restart-'))
  const path = join(folder, 'output')
  const output = openSync(path, 'w')
  try {
    const child = spawn(command, { cwd, signal, shell: true, stdio: ['ignore', output, output] })
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null]
    if (code === 0) return
    const said = oneLine(shorten(readFileSync(path, 'utf8'), 300))
    throw new Error(`the command ended with ${code ?? killedBy}${said && `: ${said}`}`)
  } finally {
    closeSync(output)
    rmSync(folder, { recursive: true, force: true })
  }
}
