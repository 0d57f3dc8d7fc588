import type { CaseContext } from '../../src/run/case.ts'
import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { decimal, list, tokens } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  driftDepths: setting(list(tokens(512), /\s+|,(?!\d{3}(?![\dkm]))/i).optional(), {
    description:
      'Prompt lengths in tokens to compare at, besides short prompts. By default 2k, 8k, 16k and 32k.',
    affects: ['rerun', 'resume', 'selection'],
  }),
  driftLimit: setting(decimal(0, 100, 'KL').optional(), {
    description:
      'The mean KL divergence above which the probabilities have moved. By default 0.01 from the baseline, and 0.02 between two ways through one server.',
    affects: ['rerun', 'resume'],
  }),
}

export type DriftSettings = SettingsWith<typeof settings>
export type DriftContext = CaseContext<DriftSettings>

export default defineSuite({
  name: 'drift',
  traits: { judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
