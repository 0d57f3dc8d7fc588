import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { list, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  rulerTasks: setting(list(text('NAME')).optional(), {
    description: 'RULER tasks to run. By default all that need no corpus or have theirs.',
    affects: ['resume', 'selection'],
  }),
  corpus: setting(list(text('PATH'), /\n/).optional(), {
    description: "Essays, SQuAD and HotpotQA files for RULER's essay and QA tasks.",
    affects: ['rerun', 'resume'],
  }),
}

export type RulerSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'ruler',
  // RULER's authors set the bar at what Llama-2-7B scores at 4K.
  traits: {
    graded: true,
    byLength: true,
    readsDataset: true,
    effectiveAbove: 85.6,
    judgesReplies: true,
  },
  settings,
  load: () => import('./index.ts'),
})
