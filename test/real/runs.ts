import { join } from 'node:path'
import { CACHE } from '../live/provision.ts'

/** These runs are kept, since a real model's transcripts are worth reading. */
export const KEPT_RUNS = join(CACHE, 'real-runs')
