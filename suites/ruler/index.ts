import { gradedSuite } from '../graded/graded-suite.ts'
import { format, planRows } from './files.ts'
import { describeGenerated, planGenerated } from './plan.ts'
import { createPlayer } from './player.ts'

export const suite = gradedSuite({
  format,
  planRows,
  generated: { plan: planGenerated, describe: describeGenerated, createPlayer },
})
