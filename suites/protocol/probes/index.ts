import type { Probe } from '../probe.ts'
import { ARGUMENT_PROBES } from './arguments.ts'
import { CONSTRAINT_PROBES } from './constraints.ts'
import { answer, parallel, turns, usage } from './conversation.ts'
import { LIMIT_PROBES } from './limits.ts'
import { REASONING_PROBES } from './reasoning.ts'

export const PROBES: readonly Probe[] = [
  answer,
  usage,
  ...ARGUMENT_PROBES,
  parallel,
  turns,
  ...CONSTRAINT_PROBES,
  ...REASONING_PROBES,
  ...LIMIT_PROBES,
]
