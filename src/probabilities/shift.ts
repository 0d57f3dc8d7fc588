import { studentQuantile } from '../stats/student-t.ts'
import { significant, sum } from '../stats/summary.ts'

/** How far the probabilities moved: the mean KL of a position, with its 95% interval. */
export interface Shift {
  kl: number
  low: number
  high: number
  prompts: number
  positions: number
}

/** Between what harmless and harmful changes did to real servers, in docs/measurements.md. */
export const DEFAULT_LIMIT = 0.01
/**
 * For two ways through one server, such as alone and in a batch. They run different kernels, and on
 * working GPU servers differ by up to 0.015.
 */
export const DEFAULT_PATH_LIMIT = 0.02
/**
 * The most that a server under test can excuse by its own noise, or damage that comes at random would
 * excuse itself. Two batches of a working server differ by up to 0.03.
 */
export const MOST_EXCUSED = 0.05
/** With fewer prompts, an interval says nothing. */
const MIN_PROMPTS = 4

/**
 * Takes each prompt's KLs. The standard error is clustered by prompt, as in `pairedDifference`.
 * The interval is taken on the log scale, since KL is skewed: on the plain one, a single large value
 * pushes the lower end below zero and so hides the damage that it shows.
 */
export function estimateShift(byPrompt: readonly (readonly number[])[]): Shift | undefined {
  const clusters = byPrompt.filter(({ length }) => length > 0)
  const prompts = clusters.length
  if (prompts < MIN_PROMPTS) return undefined
  const positions = sum(clusters.map(({ length }) => length))
  const kl = sum(clusters.map(sum)) / positions
  const squares = sum(clusters.map((values) => (sum(values) - kl * values.length) ** 2))
  const error = Math.sqrt((squares * prompts) / (prompts - 1)) / positions
  const factor = kl > 0 ? Math.exp((studentQuantile(0.975, prompts - 1) * error) / kl) : 1
  return { kl, low: kl / factor, high: kl * factor, prompts, positions }
}

export interface JudgedShift extends Shift {
  /** `unclear` while the threshold is inside the interval. */
  state: 'moved' | 'held' | 'unclear'
  /** The mean KL between two replies of the trusted server. `null` when it was not measured. */
  noise: number | null
  threshold: number
}

/** Noise is known from few prompts, and a new process has a little more than a repeated request. */
const NOISE_MARGIN = 2

/** Every new kernel differs significantly, so the verdict is about size. */
export function judgeShift(shift: Shift, limit: number, noise: number | null): JudgedShift {
  const threshold = Math.max(limit, NOISE_MARGIN * (noise ?? 0))
  const state = shift.low > threshold ? 'moved' : shift.high < threshold ? 'held' : 'unclear'
  return { ...shift, state, noise, threshold }
}

export function formatKl(kl: number): string {
  return kl < 0.00005 ? '0' : kl < 0.001 ? kl.toFixed(4) : String(significant(kl, 2))
}

/** From the changes that were measured on real servers, in docs/measurements.md. */
export function likenShift(kl: number): string {
  if (kl < DEFAULT_LIMIT) return 'about as much as another kernel does'
  if (kl < 0.15) return 'about as much as a 4-bit KV cache does'
  if (kl < 0.8) return 'about as much as 4-bit weights or a wrong RoPE base do to a small model'
  return 'as much as other weights or a broken kernel would'
}
