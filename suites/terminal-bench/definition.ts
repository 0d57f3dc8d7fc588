import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { decimal, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'
import { sum } from '../../src/stats/summary.ts'
import { plural } from '../../src/text/format.ts'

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
  traits: { graded: true, readsDataset: true, judgesReplies: true },
  settings,
  report: {
    // A slower server runs out of time more often, and would pass for a worse model.
    remarks(cases) {
      const late = cases.filter(({ metrics }) => Number(metrics.agentTimeouts) > 0)
      if (late.length === 0) return []
      const unscored = late.filter(({ score }) => score === null).length
      const rewards = cases.map(({ metrics }) => Number(metrics.reward ?? 0))
      return [
        `The agent timed out on ${late.length} of ${plural(cases.length, 'task')}: ` +
          `${late.length - unscored} still scored, ${unscored} not scored.\n` +
          `Counting all that was not scored as 0, as Harbor does, gives ${((100 * sum(rewards)) / cases.length).toFixed(1)}.`,
      ]
    },
  },
  load: () => import('./index.ts'),
})
