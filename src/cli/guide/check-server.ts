import { createConnection } from '../../client/connection.ts'
import { InfraError } from '../../errors.ts'
import { listAt, textAt } from '../../json.ts'
import { connect, type Server, type ServerFacts } from '../../server/connect.ts'
import { type Estimate, estimateOn } from '../../session/estimate-run.ts'
import { planTarget } from '../../session/plan-target.ts'
import type { Settings } from '../../settings/schema.ts'
import { createRedactor } from '../../settings/secrets.ts'
import { oneLine } from '../../text/printable.ts'
import { settingsFrom } from '../setting-flags.ts'
import { answerTo, askForAddress } from './ask.ts'

export interface CheckedServer {
  settings: Settings & { baseUrl: string }
  facts: ServerFacts
  /** How long the upgrade preset should take on it. */
  estimate?: Estimate
}

/** Sends a server a small request with a tool, and times it. With `asking`, a person may mend what fails. */
export async function checkServer(
  given: Record<string, unknown>,
  asking: boolean,
): Promise<CheckedServer> {
  const flags = { ...given }
  for (;;) {
    const { baseUrl = '', ...rest } = settingsFrom(flags)
    const settings = { ...rest, baseUrl }
    try {
      if (asking) settings.model ??= await askForModel(settings)
      const server = await connect({ settings, baseUrl, needsTools: true })
      const estimate = await estimateGate(server, flags).finally(server.connection.close)
      return { settings, facts: server.facts, estimate }
    } catch (error) {
      if (error instanceof Error) error.message = createRedactor(settings)(error.message)
      if (!asking || !(error instanceof InfraError)) throw error
      const { log, password } = await import('@clack/prompts')
      if (error.wantsKey) {
        const validate = (key = '') =>
          /^\s*[!-~]+\s*$/.test(key) ? undefined : 'Paste the key alone.'
        flags.apiKey = await answerTo(
          password({ message: 'The server wants a valid key:', validate }),
        )
      } else {
        log.error(oneLine(error.message))
        flags.baseUrl = await askForAddress(String(flags.baseUrl ?? ''))
      }
    }
  }
}

async function estimateGate(
  server: Server,
  flags: Record<string, unknown>,
): Promise<Estimate | undefined> {
  const settings = settingsFrom({ ...flags, preset: 'upgrade' })
  const { cases } = await planTarget({ settings, root: process.cwd() })
  return estimateOn(server, { cases, settings })
}

/** Only when the server has several. Whatever goes wrong here, `connect` explains next. */
async function askForModel(settings: CheckedServer['settings']): Promise<string | undefined> {
  const connection = createConnection(settings)
  const listing = await connection.fetchJson(connection.api('/models')).catch(() => undefined)
  await connection.close()
  const names = listAt(listing?.json, 'data').flatMap((entry) => textAt(entry, 'id') ?? [])
  if (names.length < 2) return undefined
  const { select } = await import('@clack/prompts')
  const options = names.map((value) => ({ value, label: oneLine(value) }))
  return answerTo<string>(select({ message: 'Which model?', options, maxItems: 12 }))
}
