import { didYouMean } from '../../text/nearest.ts'
import { field, integer, list, text, toggle } from '../fields.ts'
import { knownPresets } from '../preset-registry.ts'
import { setting } from '../setting.ts'

const preset = field<string>(
  (value) => `Expected ${knownPresets().join(' or ')}.${didYouMean(String(value), knownPresets())}`,
  (value) => knownPresets().find((name) => name === String(value).toLowerCase()),
).describe('NAME')

export const selection = {
  preset: setting(preset.optional(), {
    description: 'A ready selection. `upgrade` gates a new image, with the cheap checks first.',
    // It is a whole selection, so a run with it is not partial.
    affects: ['rerun', 'resume'],
  }),
  suites: setting(list(text('NAME')).default([]), {
    description:
      'Suites to run. By default the tool-call scenarios, or the suites that you include.',
    affects: ['resume', 'selection'],
  }),
  scenarios: setting(list(text('ID')).optional(), {
    description: 'Run only these scenarios.',
    affects: ['resume', 'selection'],
  }),
  cases: setting(list(text('ID')).optional(), {
    description: 'Run exactly these cases, in this order. Repeats are allowed.',
    affects: ['resume', 'selection'],
  }),
  // A comma inside braces belongs to the glob, and a path may hold spaces.
  include: setting(list(text('GLOB'), /,(?![^{]*\})\s*/).optional(), {
    description: 'Your own scenario and suite files.',
    affects: ['rerun', 'resume'],
  }),
  dataset: setting(list(text('PATH'), /\n/).optional(), {
    description: 'The data for a suite that reads any. With several suites, write SUITE=PATH.',
    affects: ['rerun', 'resume'],
    readBy: 'readsDataset',
  }),
  limit: setting(integer(1, 100_000).optional(), {
    description: "Run an even, seeded sample of N of each suite's cases.",
    affects: ['resume', 'selection'],
  }),
  dryRun: setting(toggle().default(false), {
    description: 'List the selected cases and contact no server.',
    affects: ['resume', 'selection'],
  }),
}
