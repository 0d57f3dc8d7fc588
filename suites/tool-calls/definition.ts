import { defineSuite, type SettingsWith } from '../../src/run/suite.ts'
import { list, text, toggle } from '../../src/settings/fields.ts'
import { setting } from '../../src/settings/setting.ts'

const settings = {
  short: setting(toggle().default(false), {
    description: 'Run only the core scenarios, TC-01 to TC-15.',
    affects: ['resume', 'selection'],
  }),
  hardmode: setting(toggle().default(false), {
    description: 'Add the hard scenarios, TC-70 to TC-104.',
    affects: ['resume', 'selection'],
  }),
  categories: setting(list(text('LETTER')).optional(), {
    description: 'Run only the tool-call scenarios of these categories, such as K or safety.',
    affects: ['resume', 'selection'],
  }),
  systemPrompt: setting(text().optional(), {
    description: "Your own system prompt, in place of the scenarios' general instructions.",
  }),
  systemPromptFile: setting(text('FILE').optional(), {
    description: 'The same, from a file.',
    // Its content counts, through each case's revision.
    affects: ['rerun', 'resume'],
  }),
}

export type ToolCallSettings = SettingsWith<typeof settings>

export default defineSuite({
  name: 'tool-calls',
  traits: { needsTools: true, takesPressure: true, judgesReplies: true },
  settings,
  load: () => import('./index.ts'),
})
