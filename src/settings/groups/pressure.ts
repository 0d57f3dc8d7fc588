import { integer, oneOf, ratio, ratioRange, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

export const pressure = {
  contextPressure: setting(ratio().optional(), {
    value: 'R',
    description: 'Fill this share of the usable window before each scenario.',
  }),
  contextPressureSweep: setting(ratioRange().optional(), {
    value: 'A-B',
    description: 'Run each scenario at evenly spaced levels from A to B.',
  }),
  sweepSteps: setting(integer(2, 200).default(5), {
    value: 'N',
    description: 'Number of levels in a sweep.',
  }),
  contextSize: setting(tokens().optional(), {
    value: 'N',
    description: "The window in tokens. By default the server's own figure.",
    shapesCases: true,
  }),
  cache: setting(oneOf(['shared', 'cold']).default('shared'), {
    value: 'shared|cold',
    description: "Reuse the server's prefix cache between cases, or defeat it.",
    shapesCases: true,
  }),
}
