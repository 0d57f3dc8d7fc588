import { valueAt } from '../src/json.ts'
import type { PresetPart } from '../src/settings/preset-registry.ts'

// A preset is paid for in generated tokens, so it sends each awkward value once: streamed, as agents
// do, on the target's own API. The other APIs share that parser, and get what is particular to them.

type Omits = NonNullable<PresetPart['omits']>

function omitting(onOwnApi: RegExp, onOthers: RegExp): Omits {
  return (scenario, api) => (scenario.startsWith(`${api}/`) ? onOwnApi : onOthers).test(scenario)
}

const omitsFromProtocol = omitting(
  /\/(newlines|backslashes|strings|arrays|null|long-file)$/,
  /\/(whitespace|newlines|quotes|backslashes|decimals|booleans|null|strings|arrays|any-of|long-file|reasoning|max-tokens)$/,
)

/** The later half of a sweep is the unstreamed one. */
const omitsRepeats = omitting(
  /\/((values|schemas)-([89]|1\d)|names-[4-6]|options-1[3-8])$/,
  /\/((values|markup|schemas|names|random)-\d+|options-[34])$|^messages\/replies-2$/,
)

/** A value of 4,200 characters, which follows the two stop strings where an API has those. */
const LONG_VALUES = ['chat/replies-3', 'messages/replies-3', 'responses/replies-1']

const omitsFromFuzz: Omits = (scenario, api, settings) =>
  LONG_VALUES.includes(scenario) || omitsRepeats(scenario, api, settings)

/** The agents' conditions send all that these did. A soak that the user sizes still runs whole. */
const omitsFromStability: Omits = (scenario, _, settings) =>
  scenario === 'deep-call' ||
  (/^soak-[2-8]$/.test(scenario) && valueAt(settings, 'soakRequests') === 1)

/** Each runs its cheap checks first. The first suite gives a run its score. */
export const PRESETS = {
  upgrade: [
    { suite: 'tool-calls', settings: { short: true }, unless: 'categories' },
    { suite: 'protocol', omits: omitsFromProtocol },
    { suite: 'fuzz', omits: omitsFromFuzz },
    {
      suite: 'coding',
      scenarios: ['edit-markup', 'recall-port'],
      omits: (scenario) => ['edit-tabs', 'edit-backslashes'].includes(scenario),
    },
    { suite: 'replay' },
    // A canary, the warm cache, and the first step of a soak.
    {
      suite: 'stability',
      settings: { soakRequests: 1 },
      unless: 'soakDuration',
      omits: omitsFromStability,
    },
    { suite: 'drift' },
    { suite: 'agents' },
    // The last canary follows every long prompt, since those can leave a server broken.
    { suite: 'stability', scenarios: ['canary-2'] },
  ],
} satisfies Record<string, PresetPart[]>
