import type { Client } from '../../client/client.ts'
import type { ChatRequest } from '../../client/types.ts'
import type { InfraError } from '../../errors.ts'
import type { WatchedRequest } from './pulse.ts'
import { findError, PLAINEST, requestOfSent } from './send-again.ts'

/** These are about the key, the load or the way to the server, and not about what a request holds. */
const NOT_ITS_OWN = [401, 403, 407, 408, 429, 502, 503, 504, 529]
/**
 * A refusal costs the server nothing, and a plain request a few tokens. A server that fails at random
 * gives this pattern less than once in 10,000 tries, whatever its rate, and a short outage never does.
 */
const [ROUNDS, REFUSALS, CONTROLS] = [2, 4, 3]

/** A reply of one token may get through where every longer one is cut off. */
const CONTROL: ChatRequest = { ...PLAINEST, maxTokens: 8 }

/** Says how a failed request is shown to be refused for what it holds, if it is. */
export type ConfirmRefusal = (
  failed: WatchedRequest,
  send: Client['send'],
) => Promise<string | undefined>

export function createRefusalConfirmer(signal: AbortSignal): ConfirmRefusal {
  /** By status: whether it has been shown to stick to its request, or to come and go. */
  const sticks = new Map<string, Promise<boolean>>()

  return async ({ sent, error, hadOutput }, send) => {
    const request = requestOfSent(sent.url.pathname, sent.body)
    if (!request || !error || hadOutput || !mayBeItsOwn(error)) return undefined
    const how = error.fault ?? 'an error in place of a reply'

    async function always(times: number, asked: ChatRequest, due?: InfraError): Promise<boolean> {
      for (let tries = 0; tries < times; tries++) {
        const got = await findError(send, asked, { signal })
        if (got?.code !== due?.code || got?.status !== due?.status) return false
      }
      return true
    }
    const holdsFor = async (rounds: number): Promise<boolean> =>
      rounds === 0 ||
      ((await always(REFUSALS, request, error)) &&
        (await always(CONTROLS, CONTROL)) &&
        holdsFor(rounds - 1))

    const known = sticks.get(how)
    const holds = known ? known.then((does) => does && holdsFor(1)) : holdsFor(ROUNDS)
    if (!known) sticks.set(how, holds)
    if (!(await holds)) return undefined
    return `it was answered in the baseline, and now gets ${how} at every try, while other requests are served`
  }
}

function mayBeItsOwn({ code, status = 0 }: InfraError): boolean {
  return (
    code === 'broken-stream' ||
    (code === 'http-error' && status >= 400 && !NOT_ITS_OWN.includes(status))
  )
}
