import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { decimal, integer, list, namedNumbers, toggle, tokens } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'
import { report } from './report.ts'

const limits = namedNumbers(
  'a metric and a number, such as p99_ttft_ms=500',
  /\s+|,(?=\s*[a-z])/i,
  decimal(0, 1e12),
).describe('METRIC=N...')

const settings = {
  perf: setting(toggle().default(false), {
    description: 'Also run the serving benchmark, after the other suites.',
    affects: ['resume', 'selection'],
    selects: 'also',
  }),
  perfOnly: setting(toggle().default(false), {
    description: 'Run the serving benchmark and nothing else.',
    affects: ['resume', 'selection'],
    selects: 'only',
  }),
  pp: setting(list(tokens()).default([2048]), {
    description: 'Prompt sizes to time, in tokens.',
    affects: ['resume', 'selection'],
  }),
  tg: setting(list(tokens()).default([128]), {
    description: 'Output sizes to time, in tokens.',
    affects: ['resume', 'selection'],
  }),
  depth: setting(list(tokens(0)).default([0]), {
    description: 'Tokens of earlier conversation to put before each timed prompt.',
    affects: ['resume', 'selection'],
  }),
  concurrency: setting(list(integer(1, 4096)).optional(), {
    description: 'Timed requests in flight at once. By default 1, or any number at a request rate.',
    affects: ['resume', 'selection'],
  }),
  requestRate: setting(list(decimal(0.001, 10_000, 'R')).optional(), {
    description: 'Timed requests a second, arriving at random. By default as fast as slots free.',
    affects: ['resume', 'selection'],
  }),
  numPrompts: setting(integer(1, 100_000).optional(), {
    description: 'Timed requests in a case. By default 3 for each slot, and at least 5.',
  }),
  perfCache: setting(toggle().default(false), {
    description: 'Let timed requests find the depth, or your own prompts, in the prefix cache.',
  }),
  perfMax: setting(limits.optional(), {
    description: 'Fail a timed case whose metric is over this, as in p99_ttft_ms=500.',
    affects: ['rerun', 'baseline', 'resume'],
    limit: true,
  }),
  perfMin: setting(limits.optional(), {
    description: 'Fail a timed case whose metric is under this, as in output_throughput=100.',
    affects: ['rerun', 'baseline', 'resume'],
    limit: true,
  }),
}

export type ServingSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'serving',
  traits: { timed: true, readsDataset: true, judgesReplies: true },
  settings,
  report,
  load: () => import('./index.ts'),
})
