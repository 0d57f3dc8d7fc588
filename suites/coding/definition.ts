import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { integer, ratio } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  codingDifficulty: setting(integer(1, 7).default(2), {
    description: 'How hard the coding tasks are, from 1 to 7. Above 2 they need more than 16K.',
  }),
  codingDepth: setting(ratio().optional(), {
    value: 'RATIO',
    description:
      'Where in the earlier work a needed fact lies, from 0 (first) to 1. By default each coding task has its own depth.',
  }),
}

export type CodingSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'coding',
  traits: { needsTools: true, takesPressure: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
