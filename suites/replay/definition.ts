import type { CaseContext } from '../../src/run/case.ts'
import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { list, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  replay: setting(list(text(), /\n/).optional(), {
    value: 'FILE...',
    description: 'Make a case of each request in these recordings, batch files or LiteLLM logs.',
    affects: ['rerun', 'resume'],
    selects: 'instead',
  }),
}

export type ReplaySettings = SettingsWith<typeof settings>
export type ReplayContext = CaseContext<ReplaySettings>

export default defineSuite({ name: 'replay', settings, load: () => import('./index.ts') })
