// SEAM: wired in already. Its owner replaces this file.
import type { Fault } from '../fault.ts'

export const ORDER_FAULTS: Record<string, Fault> = {}
