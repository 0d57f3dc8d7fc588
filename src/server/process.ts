import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { ownModule } from '../own-package.ts'

export interface ProcessOptions {
  command: string
  cwd: string
  env: Record<string, string | undefined>
  /** Sees each line of stdout and stderr. */
  onLine(line: string): void
}

export interface ServerProcess {
  /** Says how it ended, once it and all that it started have gone. */
  ended: Promise<string>
  stop(): Promise<void>
}

/** Runs a shell command under a supervisor, so that it cannot outlive this process. */
export function startProcess({ command, cwd, env, onLine }: ProcessOptions): ServerProcess {
  const script = ownModule('src/server/supervisor')
  const loader = script.endsWith('.ts') ? ['--import', resolveLoader()] : []
  // A session of its own keeps Ctrl-C from ending the supervisor before it has done its job.
  const supervisor = spawn(process.execPath, [...loader, script], {
    ...{ cwd, env },
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', 'ignore', 'ipc'],
  })
  const { stdin, stdout } = supervisor
  stdin?.on('error', () => {}).write(`${JSON.stringify(command)}\n`)
  if (stdout) createInterface({ input: stdout }).on('line', onLine)

  let how = 'its supervisor ended'
  supervisor.on('message', (message) => {
    how = String(message)
  })
  const ended = new Promise<string>((resolve) => {
    supervisor.once('error', ({ message }) => resolve(message))
    supervisor.once('close', () => resolve(how))
  })
  return {
    ended,
    async stop() {
      stdin?.end()
      await ended
    },
  }
}

/** Only when running from the sources. */
function resolveLoader(): string {
  return pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href
}
