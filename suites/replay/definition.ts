import type { CaseContext } from '../../src/run/case.ts'
import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { decimal, list, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  replay: setting(list(text(), /\n/).optional(), {
    value: 'PATH...',
    description:
      'Replay these files or folders: sessions of agents, recordings, traces or request logs.',
    affects: ['rerun', 'resume'],
    selects: 'instead',
  }),
  // `temperature` has a default, so its value does not tell whether the user asked for it.
  replayTemperature: setting(decimal(0, 2).optional(), {
    value: 'T',
    description: "Replaces the temperature of a log's requests. --temperature sets it too.",
    follows: 'temperature',
    hidden: true,
  }),
}

export type ReplaySettings = SettingsWith<typeof settings>
export type ReplayContext = CaseContext<ReplaySettings>

export default defineSuite({
  name: 'replay',
  traits: { private: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
