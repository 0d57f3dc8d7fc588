import { createConnection } from '../../client/connection.ts'
import { InfraError } from '../../errors.ts'
import { listAt, textAt } from '../../json.ts'
import { connect, type ServerFacts } from '../../server/connect.ts'
import type { Settings } from '../../settings/schema.ts'
import { createRedactor } from '../../settings/secrets.ts'
import { oneLine } from '../../text/printable.ts'
import { settingsFrom } from '../setting-flags.ts'
import { answerTo, askForAddress } from './ask.ts'

export interface CheckedServer {
  settings: Settings & { baseUrl: string }
  facts: ServerFacts
}

/** Sends a server one small request with a tool. With `asking`, a person may mend what fails. */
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
      const { facts, connection } = await connect({ settings, baseUrl, needsTools: true })
      await connection.close()
      return { settings, facts }
    } catch (error) {
      if (error instanceof Error) error.message = createRedactor(settings)(error.message)
      if (!asking || !(error instanceof InfraError)) throw error
      const { log, password } = await import('@clack/prompts')
      if (error.status === 401 || error.status === 403) {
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
