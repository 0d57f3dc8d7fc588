import { digest } from '../../digest.ts'
import { firstOfEach } from '../../group-by.ts'
import type { SaveEvidence } from '../evidence-files.ts'
import type { Evidence, SentRequest } from '../request-log.ts'
import type { Outage } from '../sections/outage.ts'
import type { Sign } from '../sign.ts'
import type { Death, WatchedRequest } from './pulse.ts'

/** How long a repro waits for the engine to die, and for the plainest request. */
const [DYING_MS, HUNG_SECONDS] = [1000, 120]

const MAX_FIRSTS = 4

/** Keeps the requests that came with a death. It is a crash when they came with an earlier one too. */
export function recordOutage(
  death: Death,
  earlier: readonly Outage[],
  saveEvidence: SaveEvidence,
  /** The digest that a request had when it was first sent, if this is its second time. */
  firstKeyOf: (request: WatchedRequest) => string | undefined,
): Outage {
  const keyOf = (request: WatchedRequest): string =>
    firstKeyOf(request) ?? digest(request.sent.body)
  const watched = firstOfEach(death.suspects, keyOf)
  const name = `outage-${earlier.length + 1}`
  const suspects = watched.map((request, at) => ({
    case: request.case,
    answered: request.endedAt !== undefined && !request.error,
    key: keyOf(request),
    firsts: ifFew(death.firstsOf(request)),
    requests: saveEvidence(`${name}-${at + 1}`, { requests: [request.sent] }),
  }))
  const outage = { cause: death.error.code, message: death.error.message, suspects }

  const known = new Set(earlier.flatMap(({ suspects }) => suspects.map(({ key }) => key)))
  const culprits = watched.filter((request) => known.has(keyOf(request)))
  if (culprits.length === 0) return outage
  const sent = culprits.map((request) => request.sent)
  const requests = saveEvidence(`${name}-crash`, evidenceOfCrash(sent, death))
  return { ...outage, crash: { cases: [...new Set(culprits.map((one) => one.case))], requests } }
}

/** Early in a run, nearly all of a request is new, and that points at nothing. */
function ifFew(firsts: string[]): string[] | undefined {
  return firsts.length > 0 && firsts.length <= MAX_FIRSTS ? firsts : undefined
}

function evidenceOfCrash(culprits: SentRequest[], { error, probe, words }: Death): Evidence {
  const signs: Sign[] = [{ is: 'broken' }]
  if (error.status) signs.push({ is: 'refused', status: error.status, words })
  const hangs = error.code === 'timeout'
  const slow: Sign[] = hangs ? [{ is: 'slow', seconds: HUNG_SECONDS }] : []
  const abandonMs = hangs ? HUNG_SECONDS * 1000 : undefined
  return {
    requests: [
      ...culprits.map((sent, at) => ({ ...sent, signs, abandonMs, beside: at > 0 || undefined })),
      ...(probe ? [{ ...probe, delayMs: DYING_MS, signs: [...signs, ...slow] }] : []),
    ],
    expected: 'The server still answers the last request, which only asks it to say OK.',
    got: error.message,
  }
}
