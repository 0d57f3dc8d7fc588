import { AGENT_NAMES } from '../../src/agents/names.ts'
import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { list, oneOf } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  agents: setting(list(oneOf(AGENT_NAMES)).optional(), {
    value: 'NAME...',
    description: `The agents that the server serves: ${AGENT_NAMES.join(', ')}. By default all whose API it has.`,
    affects: ['rerun', 'resume', 'selection'],
  }),
}

export type AgentsSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'agents',
  traits: { needsTools: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
