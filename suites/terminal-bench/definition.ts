import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { decimal, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  harborTasks: setting(text('NAME|PATH').optional(), {
    description: 'A Harbor dataset, or a folder of tasks, to run. By default terminal-bench@2.0.',
    affects: ['rerun', 'baseline', 'resume'],
  }),
  harborTimeoutMultiplier: setting(decimal(0.01, 1000, 'X').optional(), {
    description: "Give Harbor's agent X times each task's time limit.",
    affects: ['rerun', 'baseline', 'gate'],
  }),
  harborRerunTimeouts: setting(decimal(1, 1000, 'X').optional(), {
    description: 'Run a task whose agent timed out once more, with X times the limit.',
    affects: ['rerun', 'baseline', 'gate'],
  }),
  harborArgs: setting(text('WORDS').optional(), {
    description: 'More words for each harbor run, such as "--env daytona".',
    affects: ['rerun', 'baseline', 'resume'],
  }),
}

export type HarborSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'terminal-bench',
  traits: { graded: true, readsDataset: true },
  settings,
  load: () => import('./index.ts'),
})
