import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ConnectionOptions, createConnection } from '../client/connection.ts'
import { InfraError, UsageError } from '../errors.ts'
import { shorten } from '../text/format.ts'
import { printable } from '../text/printable.ts'
import { announcedAddress } from './announced-port.ts'
import { type ProcessOptions, type ServerProcess, startProcess } from './process.ts'
import { waitForServer } from './wait.ts'

export interface LaunchOptions extends Omit<ProcessOptions, 'onLine'> {
  server: ConnectionOptions
  waitSeconds?: number
  /** The address has the engine's default port, so the server's log may correct it. */
  mayMove?: boolean
  signal: AbortSignal
  /** Takes the secrets out of a line of the server's log. */
  redact(line: string): string
  onLine(line: string): void
}

/** A server that we started, and so may stop. */
export interface LaunchedServer {
  loadTimeMs: number
  /** Where it answers, which its log may have corrected. */
  baseUrl: string
  /** Puts the end of the log in place of an error that the server's death explains. */
  explain(error: unknown): Promise<unknown>
  restart(): Promise<void>
  /** It gives a warning when something still listens afterwards. */
  stop(): Promise<string | undefined>
}

const DEFAULT_WAIT_SECONDS = 30 * 60
const TAIL_LINES = 20
/** A dying server drops its connections a moment before its end is known. */
const DYING_MS = 3000

/** Starts a server and waits until it is ready. Nothing is left running when that fails. */
export async function launchServer(options: LaunchOptions): Promise<LaunchedServer> {
  const { waitSeconds: seconds = DEFAULT_WAIT_SECONDS, signal } = options
  let { server } = options
  let url = new URL(server.baseUrl)
  /** Ends the wait for an address at which the server will never answer. */
  let misled = new AbortController()
  let tail: string[] = []
  let running: ServerProcess

  const onLine = (raw: string): void => {
    const line = options.redact(printable(raw))
    options.onLine(line)
    const announced = !misled.signal.aborted && announcedAddress(raw, options, url)
    if (announced) misled.abort(announced)
    if (line.trim()) tail = [...tail.slice(1 - TAIL_LINES), shorten(line, 300)]
  }
  const withLog = (message: string, code: InfraError['code'] = 'unreachable'): InfraError => {
    const log =
      tail.length > 0 ? `The end of its log:\n  ${tail.join('\n  ')}` : 'It logged nothing.'
    return new InfraError(code, `${message} ${log}`, { permanent: true })
  }

  async function waitUntilReady(ended: AbortSignal): Promise<void> {
    try {
      await waitForServer({ server, seconds, signal: AbortSignal.any([ended, misled.signal]) })
    } catch (error) {
      if (!(error instanceof URL)) throw error
      url = error
      server = { ...server, baseUrl: url.href }
      await waitForServer({ server, seconds, signal: ended })
    }
  }

  async function start(): Promise<number> {
    if (await isListening(url)) {
      throw new UsageError(
        `something already listens on ${url.host}, so the server was not launched. Stop it, pick another port, or drop --launch to test what is there.`,
      )
    }
    tail = []
    misled = new AbortController()
    const startedAt = performance.now()
    running = startProcess({ ...options, onLine })
    const died = new AbortController()
    void running.ended.then((how) => {
      const advice = how === 'exit code 0' ? ' The command must stay in the foreground.' : ''
      died.abort(
        new InfraError('unreachable', `the server ended before it was ready (${how}).${advice}`),
      )
    })
    try {
      await waitUntilReady(AbortSignal.any([signal, died.signal]))
      return Math.round(performance.now() - startedAt)
    } catch (error) {
      const failure = error instanceof InfraError ? withLog(error.message) : error
      await running.stop()
      throw failure
    }
  }

  return {
    loadTimeMs: await start(),
    baseUrl: server.baseUrl,
    async explain(error) {
      if (!(error instanceof InfraError) || !/^(unreachable|broken-stream)$/.test(error.code)) {
        return error
      }
      if (await keepsConnections(server)) return error
      const how = await Promise.race([running.ended, sleep(DYING_MS, undefined, { ref: false })])
      if (!how && (await isListening(url))) return error
      return withLog(
        how ? `the server died (${how}).` : 'the server stopped listening.',
        error.code,
      )
    },
    async restart() {
      await running.stop()
      await start()
    },
    async stop() {
      await running.stop()
      if (!(await isListening(url))) return undefined
      return `something still listens on ${url.host} after the launch command was stopped. If the command left it there, stop it by hand`
    },
  }
}

/** A dying process drops its connections before its port, so a port that accepts proves nothing. */
async function keepsConnections(server: ConnectionOptions): Promise<boolean> {
  const connection = createConnection(server)
  const signal = AbortSignal.timeout(DYING_MS)
  try {
    await (await connection.send(connection.root('/health'), { signal })).body.dump()
    return true
  } catch {
    return signal.aborted
  } finally {
    await connection.close()
  }
}

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '')
  const socket = connect({ host, port: Number(port || (protocol === 'https:' ? 443 : 80)) })
  return new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true)).once('error', () => resolve(false))
    socket.setTimeout(2000, () => resolve(false))
  }).finally(() => socket.destroy())
}
