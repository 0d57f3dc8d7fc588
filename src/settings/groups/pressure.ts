import { integer, oneOf, ratio, ratioRange, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

export const pressure = {
  contextPressure: setting(ratio().optional(), {
    description: 'Fill this share of the usable window before each scenario.',
    affects: ['resume', 'selection'],
    readBy: 'takesPressure',
  }),
  contextPressureSweep: setting(ratioRange().optional(), {
    description: 'Run each scenario at evenly spaced levels from A to B.',
    affects: ['resume', 'selection'],
    readBy: 'takesPressure',
  }),
  sweepSteps: setting(integer(2, 200).default(5), {
    description: 'Number of levels in a sweep.',
    affects: ['resume', 'selection'],
    readBy: 'takesPressure',
  }),
  contextSize: setting(tokens().optional(), {
    description: "The window in tokens. By default the server's own figure.",
    // A resume goes by the window that it gives, with the server's facts.
    affects: ['rerun', 'baseline'],
  }),
  cacheBlock: setting(tokens().optional(), {
    description:
      "The prefix cache's block in tokens. Filler ends just past one. By default the server's own, or the baseline's.",
    affects: ['rerun', 'resume'],
  }),
  cache: setting(oneOf(['shared', 'cold']).default('shared'), {
    description: "Reuse the server's prefix cache between cases, or defeat it.",
    affects: ['rerun', 'baseline', 'resume'],
  }),
}
