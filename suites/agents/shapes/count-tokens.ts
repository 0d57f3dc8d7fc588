import type { AgentProfile } from '../../../src/agents/profile.ts'
import { describeBody } from '../../../src/client/server-errors.ts'
import { numberAt } from '../../../src/json.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { without } from '../../../src/shrink/paths.ts'
import { shorten } from '../../../src/text/format.ts'
import { withoutPadding } from './pad.ts'
import { openingOf } from './scripts.ts'

const ROUTE = '/messages/count_tokens'

/** An agent does without this route, so it is a failure only where the baseline had it. */
export async function countTokens(agent: AgentProfile, context: CaseContext): Promise<Verdict> {
  const {
    server: { connection, facts },
    baseline,
  } = context
  const ownFields = Object.keys(agent.fields).map((field) => [field])
  const body = { ...without(withoutPadding(openingOf(agent)), ownFields), model: facts.model }
  const url = connection.api(ROUTE)
  const { status, json, text } = await connection.fetchJson(url, body, { patient: true })
  const isCounted = Boolean(numberAt(json, 'input_tokens'))
  baseline.keep(isCounted)
  if (isCounted) return { outcome: 'pass' }
  const finding = `the server gives no count at ${ROUTE}`
  const message = `${finding}.\nHTTP ${status}: ${shorten(describeBody(text), 400)}`
  if (!baseline.kept.includes(true)) return { outcome: 'skipped', message }
  context.leaveRepro({ requests: [{ url, body: JSON.stringify(body) }] })
  return { outcome: 'fail', cause: 'protocol-violation', finding, message }
}
