import type { PresetPart } from '../src/settings/preset-registry.ts'

/** Each runs its cheap checks first. The first suite gives a run its score. */
export const PRESETS = {
  upgrade: [
    { suite: 'tool-calls', settings: { short: true }, unless: 'categories' },
    { suite: 'protocol' },
    { suite: 'fuzz' },
    { suite: 'replay' },
    // The canary learns what the model gets right before any long prompt can break the server.
    { suite: 'stability', scenarios: ['canary-0'] },
    { suite: 'drift' },
    { suite: 'stability', scenarios: ['canary-1'] },
    // The warm cache, one round of mixed traffic, and a last canary.
    { suite: 'stability', settings: { soakRequests: 13 }, unless: 'soakDuration' },
  ],
} satisfies Record<string, PresetPart[]>
