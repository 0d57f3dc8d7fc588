import { didNotPass } from '../../src/isolate/experiment.ts'
import { investigate } from '../../src/isolate/investigate.ts'
import { createRandom } from '../../src/random.ts'
import { isolation } from '../../src/settings/groups/isolation.ts'
import { percentile } from '../../src/stats/summary.ts'

// A model of a server, with no socket, on which faults of a known kind are planted by the hundred.

/**
 * Each gives `fails(run)`, which sees every case run in order, and may keep state. `victim` is the
 * case that the fault is aimed at; a fault without one strikes any case.
 */
const FAULTS = {
  consistent: ({ victim }) => ({ victim, fails: ({ id }) => id === victim }),
  periodic({ random }) {
    const period = random.int(2, 5)
    let count = random.int(0, period - 1)
    return { period, fails: () => ++count % period === 0 }
  },
  polluted({ random, victim, before, polluters = random.int(1, 2) }) {
    const culprits = before.filter(Set.prototype.has, new Set(random.sample(before, polluters)))
    const needsAll = polluters === 1 || random.float() < 0.5
    // The damage lasts for one to three runs of the victim.
    const lingers = random.int(1, 3)
    const seen = new Set()
    let left = 0
    return {
      victim,
      answers: needsAll ? [culprits] : culprits.map((id) => [id]),
      fails({ id }) {
        if (culprits.includes(id)) seen.add(id)
        if (id !== victim) return false
        if (needsAll ? seen.size === polluters : seen.size > 0) left = lingers
        seen.clear()
        return left-- > 0
      },
    }
  },
  cache({ random, victim, before }) {
    const source = random.pick(before)
    // Either any hit breaks the case, or only one on what a certain other case left.
    const breaks = random.pick([(cached) => cached.size > 0, (cached) => cached.has(source)])
    return { victim, fails: ({ id, cached }) => id === victim && breaks(cached) }
  },
  concurrency: ({ random, victim }) => ({
    victim,
    width: random.int(2, 8),
    fails: ({ id, others }) => id === victim && others > 0,
  }),
  'client-state'({ random, victim, before }) {
    const source = random.pick(before)
    return {
      victim,
      ownCode: true,
      answers: [[source]],
      fails: ({ id, process }) => id === victim && process.has(source),
    }
  },
  stuck({ victim }) {
    let stuck = false
    return { victim, fails: ({ id }) => (stuck ||= id === victim) }
  },
  flaky({ random, victim }) {
    const rate = 0.1 + 0.6 * random.float()
    const aimed = random.float() < 0.5
    return {
      victim: aimed ? victim : undefined,
      fails: ({ id }) => (!aimed || id === victim) && random.float() < rate,
    }
  },
}

export const KINDS = Object.keys(FAULTS)

function createWorld(fault, noise, random) {
  const caches = new Map()
  const mainProcess = new Set()
  let inFlight = 0

  async function runIn(process, id, cache) {
    inFlight++
    await null
    const key = cache === 'cold' ? Symbol() : (cache.scope ?? cache)
    const cached = caches.get(key) ?? new Set()
    const planted = fault.fails({ id, cached, process, others: inFlight - 1 })
    const failed = planted || random.float() < noise
    const totals = { requests: 1, cachedTokens: cached.size > 0 ? 1024 : 0 }
    if (cache !== 'cold') caches.set(key, cached.add(id))
    process.add(id)
    await null
    inFlight--
    // Noise looks exactly like the fault, so the cause gives nothing away.
    const cause = failed ? 'wrong-behaviour' : null
    return { id, outcome: failed ? 'fail' : 'pass', cause, totals, planted }
  }

  async function runInFreshProcess(ids, cache) {
    const process = new Set()
    let last
    for (const id of ids) last = await runIn(process, id, cache)
    return last
  }

  const ownCode = fault.ownCode ?? random.float() < 0.5
  return {
    cache: 'shared',
    marksColdPrompts: false,
    widthOf: () => fault.width ?? 1,
    run: (id, cache) => runIn(mainProcess, id, cache),
    runInFreshProcess: ownCode ? runInFreshProcess : undefined,
  }
}

/** Plants one fault, holds a run on it, and diagnoses all its failures within the default budget. */
export async function plantAndDiagnose({ kind, seed, noise, predecessors, polluters, scale = 1 }) {
  for (let attempt = 0; ; attempt++) {
    const random = createRandom('planted', kind, seed, attempt)
    const size = predecessors ? predecessors + 1 : random.int(10, 100)
    const ids = Array.from({ length: size }, (_, index) => `case-${index}`)
    const at = predecessors ?? random.int(2, size - 1)
    const fault = FAULTS[kind]({ random, victim: ids[at], before: ids.slice(0, at), polluters })
    const lab = createWorld(fault, noise, random)

    const history = []
    for (let next = 0; next < size; next += lab.widthOf()) {
      const batch = ids.slice(next, next + lab.widthOf()).map((id) => lab.run(id, 'shared'))
      for (const seen of await Promise.all(batch)) {
        const promptTokens = scale * random.int(1000, 2000)
        history.push({ ...seen, scenario: seen.id, promptTokens, durationMs: 1 })
      }
    }
    const struck = history.filter(({ planted }) => planted)
    // A fault that did not show in the run leaves nothing to diagnose.
    if (struck.length === 0) continue
    const victim = fault.victim ?? random.pick(struck).id

    const costs = new Map()
    let paid = 0
    const { diagnoses } = await investigate({
      ...{ lab, history, seed },
      failures: history.filter(didNotPass),
      maxCaseRuns: isolation.isolateRuns.schema.parse(undefined),
      commandFor: ({ sequence }) => sequence.join(' '),
      onVerdict({ case: id }, { caseRuns }) {
        costs.set(id, caseRuns - paid)
        paid = caseRuns
      },
    })
    const diagnosis = diagnoses.find((found) => found.case === victim)
    const byChance = new Set(history.filter((past) => !past.planted).map(({ id }) => id))
    return {
      ...{ kind, noise, diagnosis },
      right: diagnosis.verdict === kind && hasRightDetails(diagnosis, fault, history),
      // A shared diagnosis is charged for the experiments that it borrows, too.
      caseRuns: costs.get(victim) + (costs.get(diagnosis.sharedWith) ?? 0),
      replays: diagnosis.experiments
        .filter(({ name }) => name.startsWith('after '))
        .flatMap(({ outcomes }) => outcomes).length,
      random: diagnoses.filter((found) => kind === 'flaky' || byChance.has(found.case)),
    }
  }
}

function hasRightDetails({ period, culprits, lastGood, firstBad, verdict }, fault, history) {
  if (verdict === 'stuck') {
    // Where noise failed the cases just before the onset, no experiment can tell them from it.
    const onset = history.findIndex(({ planted }) => planted)
    const good = history.findLastIndex(({ outcome }, at) => at < onset && outcome === 'pass')
    return lastGood === history[good]?.id && firstBad === history[good + 1].id
  }
  const named = fault.answers?.some((answer) => answer.join() === culprits.join()) ?? true
  return named && period === fault.period
}

/** Plants `perKind` faults of each kind, every other one under 5% background noise. `scale` lengthens the prompts. */
export async function benchmark(perKind, searches, firstSeed = 0, scale = 1) {
  const noiseOf = (seed) => (seed % 2) * 0.05
  const planted = []
  for (const kind of KINDS) {
    for (let seed = firstSeed; seed < firstSeed + perKind; seed++) {
      planted.push(await plantAndDiagnose({ kind, seed, scale, noise: noiseOf(seed) }))
    }
  }
  const searched = []
  for (let seed = firstSeed; seed < firstSeed + searches; seed++) {
    const among100 = { predecessors: 100, polluters: 1, noise: noiseOf(seed) }
    searched.push(await plantAndDiagnose({ kind: 'polluted', seed, ...among100 }))
  }
  const median = (trials, key) =>
    percentile(
      trials.map((trial) => trial[key]),
      50,
    )
  const random = planted.filter(({ kind }) => kind === 'flaky').flatMap((trial) => trial.random)
  const blamed = ({ verdict }) => !['flaky', 'inconclusive', 'consistent'].includes(verdict)
  return {
    ...{ planted, searched, median, blamed },
    rightShare: planted.filter(({ right }) => right).length / planted.length,
    randomFailures: random.length,
    blamedShare: random.filter(blamed).length / random.length,
    medianCaseRuns: median(
      planted.filter(({ kind }) => kind !== 'polluted'),
      'caseRuns',
    ),
    medianReplays: median(searched, 'replays'),
  }
}
