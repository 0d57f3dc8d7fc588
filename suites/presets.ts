import type { PresetPart } from '../src/settings/preset-registry.ts'

/** Each runs its cheap checks first. The first suite gives a run its score. */
export const PRESETS = {
  upgrade: [
    { suite: 'tool-calls', settings: { short: true }, unless: 'categories' },
    { suite: 'protocol' },
    { suite: 'fuzz' },
    { suite: 'coding', scenarios: ['edit-tabs', 'edit-backslashes', 'edit-markup', 'recall-port'] },
    { suite: 'replay' },
    // A canary, the warm cache, and one round of mixed traffic.
    { suite: 'stability', settings: { soakRequests: 13 }, unless: 'soakDuration' },
    { suite: 'drift' },
    { suite: 'agents' },
    // The last canary follows every long prompt, since those can leave a server broken.
    { suite: 'stability', scenarios: ['deep-call', 'canary-2'] },
  ],
} satisfies Record<string, PresetPart[]>
