// SEAM: wired in already. Its owner replaces this file.
import type { Fault } from '../fault.ts'

export const STATE_FAULTS: Record<string, Fault> = {}
