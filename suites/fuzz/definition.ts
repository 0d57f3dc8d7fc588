import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { integer } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  fuzzCases: setting(integer(0, 50_000).optional(), {
    value: 'N',
    description: 'Random cases to run after the fixed ones. By default 4.',
    affects: ['rerun', 'resume', 'selection'],
  }),
}

export type FuzzSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'fuzz',
  traits: { needsTools: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
