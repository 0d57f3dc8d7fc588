import { replyDivergences } from '../probabilities/divergence.ts'
import { estimateShift, formatKl } from '../probabilities/shift.ts'
import { storedShift } from '../probabilities/stored-shift.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { SinceFirst } from '../run/sections/gate.ts'
import { type Probabilities, probabilitiesSchema } from '../run/sections/probabilities.ts'
import { figureKey, latestFigures } from '../run/sections/speed.ts'
import { describeChange } from '../speed/describe-speed.ts'
import { samplingDifferences } from './conditions.ts'

// Each new baseline moves the mark, so a loss too small for one gate could come again every week.

/**
 * What `next` keeps of the first baseline: its speeds, and those of its token probabilities that
 * have been replaced since. Another model or other sampling starts afresh.
 */
export function keepOfFirst(old: Baseline | undefined, next: Baseline): Baseline['first'] {
  if (!old || old.server.model !== next.server.model) return undefined
  if (samplingDifferences(old, next.settings).length > 0) return undefined
  const isAlike = (id: string): boolean => old.cases[id]?.revision === next.cases[id]?.revision
  const replaced = Object.keys(next.cases).flatMap((id): [string, Probabilities][] => {
    const [before, after] = [old, next].map(({ cases }) => cases[id]?.kept?.[0]?.value)
    const { data } = probabilitiesSchema.safeParse(before)
    return data && JSON.stringify(before) !== JSON.stringify(after) ? [[id, data]] : []
  })
  const earliest = [...replaced, ...Object.entries(old.first?.probabilities ?? {})]
  const probabilities = earliest.filter(([id]) => isAlike(id))
  const speed = latestFigures([...(old.speed ?? []), ...(old.first?.speed ?? [])])
  return {
    run: old.first?.run ?? old.run,
    speed: speed.length > 0 ? speed : undefined,
    probabilities: probabilities.length > 0 ? Object.fromEntries(probabilities) : undefined,
  }
}

/** A run's speed and drift against the first baseline. None of it decides the verdict. */
export function sinceFirst(record: RunRecord, { first }: Baseline): SinceFirst | undefined {
  if (!first) return undefined
  const firstSpeeds = new Map(first.speed?.map((figure) => [figureKey(figure), figure.value]))
  const speed = (record.speed ?? []).flatMap(({ change, ...figure }) => {
    const before = firstSpeeds.get(figureKey(figure))
    return before && change !== 'unjudged' ? { ...figure, before } : []
  })
  const firstOdds = new Map(Object.entries(first.probabilities ?? {}))
  const kls = record.cases.flatMap((result) => {
    const { id, probabilities: now } = result
    const before = firstOdds.get(untrialledId(id))
    // Where they were never replaced, the gate itself has measured against the first.
    if (!before) return (now && storedShift(result).kl) ?? []
    if (now?.exchanges !== before.exchanges) return []
    const each = now.replies.map((reply, at) => replyDivergences(before.replies[at], reply))
    return estimateShift(each)?.kl ?? []
  })
  if (speed.length + kls.length === 0) return undefined
  return { run: first.run, speed, kl: kls.length > 0 ? Math.max(...kls) : undefined }
}

const NOTABLE_SHARE = 0.05
const MAX_NAMED = 3

export function describeSinceFirst(since: SinceFirst | undefined): string | undefined {
  if (!since) return undefined
  const ratioOf = ({ value, before = value }: SinceFirst['speed'][number]): number => value / before
  const moved = since.speed
    .filter((figure) => Math.abs(ratioOf(figure) - 1) >= NOTABLE_SHARE)
    .sort((a, b) => ratioOf(a) - ratioOf(b))
  const parts = [
    ...moved.slice(0, MAX_NAMED).map(describeChange),
    since.speed.length > 0 && moved.length === 0 && `speed is within ${100 * NOTABLE_SHARE}%`,
    since.kl === 0 && 'token probabilities have not moved',
    since.kl && `token probabilities have moved by a KL of ${formatKl(since.kl)}`,
  ]
  return `Since the first baseline, of the run ${since.run}: ${parts.filter(Boolean).join('; ')}.`
}
