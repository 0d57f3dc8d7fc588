import type { RunRecord } from '../../src/run/record.ts'
import { formatFigure, nameFigure } from '../../src/speed/describe-speed.ts'
import { type Section, section } from './blocks.ts'

const CHANGES = {
  same: '',
  better: 'better',
  worse: 'worse, within the limit',
  regressed: 'regressed',
  unjudged: 'not judged',
}

/** The speeds that the gate judges. On one screen, the verdict says all that matters of them. */
export function judgedSpeedSection({ speed = [] }: RunRecord, brief: boolean): Section[] {
  if (speed.length === 0 || brief) return []
  const isHeld = speed.some(({ before }) => before !== undefined)
  // The cache is measured at every rung of the climb, and is nearly whole at each.
  const shown = speed.filter(({ kind, depth, value }) => kind !== 'cache' || !depth || value < 0.9)
  const rows = shown.map((figure) => {
    const { value, before, change = 'same' } = figure
    const against = [before === undefined ? '' : formatFigure(figure, before), CHANGES[change]]
    return [nameFigure(figure), formatFigure(figure, value), ...(isHeld ? against : [])]
  })
  const head = ['', 'this run', ...(isHeld ? ['baseline', ''] : [])]
  return section("Speed under agents' traffic", { type: 'table', head, rows, left: 1 })
}
