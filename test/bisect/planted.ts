import { findSignal, PASSES } from '../../src/bisect/find-signal.ts'
import { classify, countSymptom } from '../../src/bisect/signal.ts'
import { measureBy } from '../../src/bisect/symptoms.ts'
import { createRandom } from '../../src/random.ts'
import { resultOf } from '../../src/run/result.ts'
import { chanceOfWorse } from '../../src/stats/worse.ts'

const CASES = Array.from({ length: 15 }, (_, at) => `case-${at}`)

/** A model of one boot, with no socket. `fails` sees every case run in order. */
export function roundOf(fails, cause = 'wrong-behaviour') {
  return async (ids, inOrder) => {
    const last = CASES.findLastIndex((id) => ids.includes(id))
    return CASES.filter((id, at) => (inOrder ? at <= last : ids.includes(id)))
      .map((id) => {
        const failure = { outcome: 'fail', cause, message: '' }
        return resultOf({ id }, fails(id) ? failure : { outcome: 'pass' })
      })
      .filter(({ id }) => ids.includes(id))
  }
}

/**
 * Every server fails one case always and three at the rate `noise`. A bad one also fails `broken`
 * other cases at `rate`. It gives the verdicts on a good and a bad server, or nothing with no signal.
 */
export async function judgePair({ seed, broken, rate, noise, cause }) {
  const random = createRandom('bisect', seed)
  const server = (isBad) =>
    roundOf((id) => {
      const at = CASES.indexOf(id)
      if (at < 4) return at === 0 || random.float() < noise
      return isBad && at < 4 + broken && random.float() < rate
    }, cause)
  const tries = []
  for (let pass = 0; pass < PASSES; pass++) tries.push(...(await server(false)(CASES)))
  const good = measureBy(tries)
  const end = { good, round: server(true), cases: CASES, methodOf: () => 'repeated' }
  let { signal, isTentative } = await findSignal(end)
  if (signal && isTentative) {
    const again = []
    while (again.length < signal.after.tries) again.push(...(await server(false)(signal.cases)))
    signal = { ...signal, before: countSymptom(good, signal.symptom, again) }
    if (chanceOfWorse(signal) > 0.005) return undefined
  }
  if (!signal) return undefined
  const states = [false, true].map((isBad) => classify(signal, good, server(isBad)))
  return (await Promise.all(states)).map(({ state }) => state).join()
}
