import {
  estimateShift,
  type JudgedShift,
  judgeShift,
  type Shift,
} from '../../src/probabilities/shift.ts'

export const FIRST_DRAW = 8
const LATER_DRAW = 4
/** A few first tokens can all miss a rare large change, so they end no measurement early. */
const ENOUGH_POSITIONS = 24

/** How far the probabilities may move: by the limit, or by twice the noise if that is more. */
export interface Allowance {
  limit: number
  noise: number | null
}

export interface ShiftMeasurement {
  allowance: Allowance
  /** The most prompts to draw. */
  prompts: number
  /** How many to draw before the first judgement. */
  firstDraw?: number
  /** Gives the KL at each position, for each of these prompts. */
  draw(indices: number[]): Promise<number[][]>
  /** Measures the server's noise now. It is called at most once, when the allowance is exceeded. */
  allowForNoise?(shift: Shift): Promise<Allowance>
}

/** Draws prompts while the verdict is unclear. `undefined` when too few could be compared. */
export async function drawUntilClear(
  experiment: ShiftMeasurement,
): Promise<JudgedShift | undefined> {
  const { prompts, firstDraw = FIRST_DRAW, draw } = experiment
  let { allowance, allowForNoise } = experiment
  const drawn: number[][] = []
  let judgement: JudgedShift | undefined
  for (let from = 0; from < prompts; ) {
    const length = Math.min(from === 0 ? firstDraw : LATER_DRAW, prompts - from)
    drawn.push(...(await draw(Array.from({ length }, (_, at) => from + at))))
    from += length
    const shift = estimateShift(drawn)
    if (!shift && drawn.every((values) => values.length === 0)) return undefined
    if (!shift) continue
    judgement = judgeShift(shift, allowance.limit, allowance.noise)
    if (allowForNoise && shift.kl > judgement.threshold) {
      allowance = await allowForNoise(shift)
      allowForNoise = undefined
      judgement = judgeShift(shift, allowance.limit, allowance.noise)
    }
    const { state, positions } = judgement
    if (state === 'moved' || (state === 'held' && positions >= ENOUGH_POSITIONS)) break
  }
  return judgement
}
