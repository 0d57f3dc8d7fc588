import type { Scenario } from '../../src/index.ts'
import tc07 from './scenarios/chains/tc-07.ts'
import tc08 from './scenarios/chains/tc-08.ts'
import tc09 from './scenarios/chains/tc-09.ts'
import tc04 from './scenarios/parameters/tc-04.ts'
import tc05 from './scenarios/parameters/tc-05.ts'
import tc06 from './scenarios/parameters/tc-06.ts'
import tc13 from './scenarios/recovery/tc-13.ts'
import tc14 from './scenarios/recovery/tc-14.ts'
import tc15 from './scenarios/recovery/tc-15.ts'
import tc10 from './scenarios/restraint/tc-10.ts'
import tc11 from './scenarios/restraint/tc-11.ts'
import tc12 from './scenarios/restraint/tc-12.ts'
import tc01 from './scenarios/selection/tc-01.ts'
import tc02 from './scenarios/selection/tc-02.ts'
import tc03 from './scenarios/selection/tc-03.ts'

export const CATALOGUE: readonly Scenario[] = [
  tc01,
  tc02,
  tc03,
  tc04,
  tc05,
  tc06,
  tc07,
  tc08,
  tc09,
  tc10,
  tc11,
  tc12,
  tc13,
  tc14,
  tc15,
]
