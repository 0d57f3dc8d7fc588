import { estimateShift, type Shift } from '../../src/probabilities/shift.ts'

/** Prompts are drawn this many at a time, and first judged after two draws. */
export const DRAW = 4
/** A few first tokens can all miss a rare large change, so they end no measurement early. */
const ENOUGH_POSITIONS = 24
/** Noise is known from few prompts, and a new process has a little more than one repeated request. */
const NOISE_MARGIN = 2

export interface Judgement extends Shift {
  /** `unclear` when the prompts ran out with the threshold still inside the interval. */
  state: 'moved' | 'held' | 'unclear'
  /** `null` when it is unknown, or was not needed. */
  noise: number | null
  threshold: number
}

export interface Experiment {
  limit: number
  /** The most prompts to draw. */
  prompts: number
  /** Gives the KL at each position, for each of these prompts. */
  draw(indices: number[]): Promise<number[][]>
  /** A function is called at most once, and only when the limit alone would fail the server. */
  noise: number | null | (() => Promise<number | null>)
}

/** Draws prompts while the verdict is unclear. `undefined` when too few could be compared. */
export async function judge(experiment: Experiment): Promise<Judgement | undefined> {
  const { limit, prompts, draw } = experiment
  const drawn: number[][] = []
  let source = experiment.noise
  let judgement: Judgement | undefined
  for (let from = 0; from < prompts; ) {
    const length = Math.min(from === 0 ? 2 * DRAW : DRAW, prompts - from)
    drawn.push(...(await draw(Array.from({ length }, (_, at) => from + at))))
    from += length
    const shift = estimateShift(drawn)
    if (!shift && drawn.every((values) => values.length === 0)) return undefined
    if (!shift) continue
    if (typeof source === 'function' && shift.low > limit) source = await source()
    const noise = typeof source === 'function' ? null : source
    const threshold = Math.max(limit, NOISE_MARGIN * (noise ?? 0))
    const state = shift.low > threshold ? 'moved' : shift.high < threshold ? 'held' : 'unclear'
    judgement = { ...shift, state, threshold, noise }
    if (state === 'moved' || (state === 'held' && shift.positions >= ENOUGH_POSITIONS)) break
  }
  return judgement
}
