import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { toggle } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  mrcrTrim: setting(toggle().default(false), {
    description: 'Trim white space around an MRCR reply, which the published grader does not.',
  }),
}

export type MrcrSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'mrcr',
  traits: { graded: true, byLength: true, readsDataset: true },
  settings,
  load: () => import('./index.ts'),
})
