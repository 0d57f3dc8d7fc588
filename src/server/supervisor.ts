// A program that runs the shell command on the first line of its stdin, as a JSON string, and stops
// all that it started once stdin closes. That happens however tool-eval ends, even by kill -9.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

/** A large model takes a while to free its memory, and `docker run` to pass the signal on. */
const GRACE_MS = 30_000

// The server's log must still be read after our own reader has gone, or it would die of SIGPIPE.
process.stdout.on('error', () => {})

const input = createInterface({ input: process.stdin })
input.once('line', (line) => supervise(JSON.parse(line) as string))

function supervise(command: string): void {
  const onWindows = process.platform === 'win32'
  const shell = spawn(command, {
    shell: true,
    detached: !onWindows,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  for (const stream of [shell.stdout, shell.stderr]) {
    stream.on('data', (bytes) => process.stdout.write(bytes))
  }
  let ended = false

  /** Tells whether any process was left to get the signal. */
  function signalGroup(signal: NodeJS.Signals | 0): boolean {
    try {
      return shell.pid !== undefined && process.kill(-shell.pid, signal)
    } catch {
      return false
    }
  }

  async function stop(): Promise<void> {
    if (onWindows && !ended) spawn('taskkill', ['/pid', String(shell.pid), '/t', '/f'])
    const deadline = performance.now() + GRACE_MS
    signalGroup('SIGTERM')
    // The log closes with its last writer, whereas a zombie stays in the group until it is reaped.
    while (!ended && performance.now() < deadline) await sleep(20)
    for (let looks = 0; looks < 100 && signalGroup(0); looks++) await sleep(20)
    signalGroup('SIGKILL')
    process.stdout.write('', () => process.exit())
  }

  let stopping = false
  const stopOnce = (): void => {
    if (!stopping) void stop()
    stopping = true
  }
  shell.once('error', (error) => process.stdout.write(`${error.message}\n`))
  shell.once('close', () => {
    ended = true
  })
  shell.once('exit', (code, signal) => {
    process.send?.(signal ? `signal ${signal}` : `exit code ${code}`, undefined, {}, () => {})
    stopOnce()
  })
  input.once('close', stopOnce)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopOnce)
}
