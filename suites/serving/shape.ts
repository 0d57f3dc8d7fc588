import { formatCount } from '../../src/text/format.ts'
import type { ServingSettings } from './definition.ts'

/** One load to time. */
export interface Shape {
  /** Absent when the prompts are the user's own. */
  size?: { pp: number; depth: number }
  tg: number
  /** Absent when only the rate limits it. */
  concurrency?: number
  rate?: number
}

/** Every combination that the settings name. */
export function shapesOf(settings: ServingSettings, ownPrompts: boolean): Shape[] {
  const sizes = ownPrompts
    ? [undefined]
    : settings.depth.flatMap((depth) => settings.pp.map((pp) => ({ pp, depth })))
  const rates = settings.requestRate ?? [undefined]
  const slots = settings.concurrency ?? [settings.requestRate ? undefined : 1]
  return sizes.flatMap((size) =>
    settings.tg.flatMap((tg) =>
      slots.flatMap((concurrency) => rates.map((rate) => ({ size, tg, concurrency, rate }))),
    ),
  )
}

/** Such as `pp2048-tg128-d0-c4`. It holds the whole shape, so that `--cases` needs no other flag. */
export function formatShape({ size, tg, concurrency, rate }: Shape): string {
  const parts = size ? [`pp${size.pp}`, `tg${tg}`, `d${size.depth}`] : ['custom', `tg${tg}`]
  return [...parts, concurrency && `c${concurrency}`, rate && `r${rate}`].filter(Boolean).join('-')
}

export function parseShape(id: string): Shape | undefined {
  const match = /^(?:pp(\d+)|custom)-tg(\d+)(?:-d(\d+))?(?:-c(\d+))?(?:-r([\d.]+))?$/.exec(id)
  const [pp, tg, depth = 0, concurrency, rate] = (match ?? [])
    .slice(1)
    .map((digits) => Number(digits) || undefined)
  if (!tg || !(concurrency || rate)) return undefined
  const shape = { size: pp ? { pp, depth } : undefined, tg, concurrency, rate }
  return formatShape(shape) === id ? shape : undefined
}

export function describeShape({ size, tg, concurrency, rate }: Shape): string {
  return [
    size ? `${formatCount(size.pp)} tokens in` : 'your prompts',
    `${formatCount(tg)} out`,
    size?.depth && `at depth ${formatCount(size.depth)}`,
    concurrency && `${concurrency} at a time`,
    rate && `${rate} a second`,
  ]
    .filter(Boolean)
    .join(', ')
}

const MIN_REQUESTS = 5
const ROUNDS = 3
const SECONDS_AT_A_RATE = 10

/** Enough requests for a median, and for every slot to be filled again. */
export function defaultRequestCount({ concurrency = 1, rate }: Shape): number {
  return Math.max(MIN_REQUESTS, rate ? Math.ceil(rate * SECONDS_AT_A_RATE) : concurrency * ROUNDS)
}
