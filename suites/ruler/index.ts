// SEAM: wired in already. Its owner replaces this file.
import type { Suite } from '../../src/run/suite.ts'

export const suite: Suite = { needsTools: false, plan: async () => [] }
