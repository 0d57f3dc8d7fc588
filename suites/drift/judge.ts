import { estimateShift, type JudgedShift, judgeShift } from '../../src/probabilities/shift.ts'

/** Prompts are drawn this many at a time, and first judged after two draws. */
const DRAW = 4
/** A few first tokens can all miss a rare large change, so they end no measurement early. */
const ENOUGH_POSITIONS = 24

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
export async function judge(experiment: Experiment): Promise<JudgedShift | undefined> {
  const { limit, prompts, draw } = experiment
  const drawn: number[][] = []
  let source = experiment.noise
  let judgement: JudgedShift | undefined
  for (let from = 0; from < prompts; ) {
    const length = Math.min(from === 0 ? 2 * DRAW : DRAW, prompts - from)
    drawn.push(...(await draw(Array.from({ length }, (_, at) => from + at))))
    from += length
    const shift = estimateShift(drawn)
    if (!shift && drawn.every((values) => values.length === 0)) return undefined
    if (!shift) continue
    if (typeof source === 'function' && shift.low > limit) source = await source()
    judgement = judgeShift(shift, limit, typeof source === 'function' ? null : source)
    const { state, positions } = judgement
    if (state === 'moved' || (state === 'held' && positions >= ENOUGH_POSITIONS)) break
  }
  return judgement
}
