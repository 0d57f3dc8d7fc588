import type { Diagnosis } from '../../run/sections/diagnosis.ts'
import { round } from '../../stats/summary.ts'
import { formatCount } from '../../text/format.ts'
import { alwaysFails, didNotPass, everFails } from '../experiment.ts'
import type { Study } from '../study.ts'

export type Cliff = NonNullable<Diagnosis['cliff']>
type Edge = Cliff['holds']

/** As a share of the window: about a thousand tokens of 256K. */
const PRECISION = 0.005

/** The highest lower level at which the case passes. Level 0 is no pressure at all. */
export async function findFloor(study: Study): Promise<Edge | undefined> {
  const { victim, inquiry, lab, design } = study
  const { pressure } = victim
  if (!pressure) return undefined
  const [below] = inquiry.history
    .filter(({ suite, scenario }) => suite === victim.suite && scenario === victim.scenario)
    .filter((past) => past.outcome === 'pass' && (past.pressure ?? 0) < pressure)
    .sort((a, b) => (b.pressure ?? 0) - (a.pressure ?? 0))
  if (below) return { level: below.pressure ?? 0, tokens: below.promptTokens }

  const id = await lab.atLevel?.(victim.id, null)
  if (!id) return undefined
  const bare = design('without pressure', () => lab.run(id, lab.cache), didNotPass)
  if (await bare.run()) return undefined
  return { level: 0, tokens: bare.observations.at(-1)?.promptTokens ?? null }
}

/** Bisects the levels above `floor`. Each is a prefix of the failing prompt, so it is cached already. */
export async function narrowCliff(study: Study, floor: Edge): Promise<Cliff | undefined> {
  const { victim, lab, design } = study
  const runAt = async (level: number) =>
    lab.run((await lab.atLevel?.(victim.id, level || null)) ?? victim.id, lab.cache)
  if (!(await lab.atLevel?.(victim.id, floor.level || null))) return undefined

  const bisecting = design('at lower levels, bisected', runAt)
  let holds = floor
  let fails: Edge = { level: victim.pressure ?? 1, tokens: victim.promptTokens }
  while (fails.level - holds.level > PRECISION) {
    const level = round((holds.level + fails.level) / 2, 4)
    const failed = await bisecting.run(level)
    const edge = { level, tokens: bisecting.observations.at(-1)?.promptTokens ?? null }
    if (failed) fails = edge
    else holds = edge
  }
  // One chance result sends a bisection astray, so both of its ends are tried again.
  const above = design('just above the limit', () => runAt(fails.level))
  const below = design('just below it', () => runAt(holds.level))
  const isSharp = (await alwaysFails(above, 2)) && !(await everFails(below, 2))
  return isSharp ? { holds, fails } : undefined
}

export function describeCliff({ holds, fails }: Cliff): string {
  const size = ({ level, tokens }: Edge, unit: string): string =>
    tokens === null ? `${round(level * 100, 2)}% of the window` : `${formatCount(tokens)}${unit}`
  return `Holds to ${size(holds, ' tokens')}. Fails at ${size(fails, '')}.`
}
