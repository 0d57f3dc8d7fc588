import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { toggle } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'
import { plural } from '../../src/text/format.ts'

const settings = {
  mrcrTrim: setting(toggle().default(false), {
    description: 'Trim white space around an MRCR reply, which the published grader does not.',
  }),
}

export type MrcrSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'mrcr',
  traits: { graded: true, byLength: true, readsDataset: true, judgesReplies: true },
  settings,
  report: {
    remarks(cases) {
      const { length } = cases.filter(({ metrics }) => metrics.prefixMissing === 1)
      return length > 0 ? [`Prefix missing: ${plural(length, 'answer')}, scored 0.`] : []
    },
  },
  load: () => import('./index.ts'),
})
