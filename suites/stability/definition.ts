import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { integer, seconds, text } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  soakRequests: setting(integer(1, 100_000).optional(), {
    value: 'N',
    description: 'Requests of mixed traffic in a soak. By default 200.',
    affects: ['resume', 'selection'],
  }),
  soakDuration: setting(seconds().optional(), {
    value: 'TIME',
    description: 'Soak for this long, such as 8h, in place of a number of requests.',
  }),
  soakFile: setting(text().optional(), {
    value: 'FILE',
    description: 'Your own request bodies, as JSON Lines, to mix into a soak.',
    affects: ['rerun', 'resume'],
  }),
}

export type SoakSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'stability',
  traits: { needsTools: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
