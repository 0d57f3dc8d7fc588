import { UsageError } from '../src/errors.ts'
import type { Suite } from '../src/run/suite.ts'
import { didYouMean } from '../src/text/nearest.ts'

/** A suite's code and libraries load only when it is selected. */
const SUITES: Record<string, () => Promise<{ suite: Suite }>> = {
  'tool-calls': () => import('./tool-calls/index.ts'),
  protocol: () => import('./protocol/index.ts'),
  stability: () => import('./stability/index.ts'),
  bfcl: () => import('./bfcl/index.ts'),
  ruler: () => import('./ruler/index.ts'),
  mrcr: () => import('./mrcr/index.ts'),
  docvqa: () => import('./docvqa/index.ts'),
  'terminal-bench': () => import('./terminal-bench/index.ts'),
  serving: () => import('./serving/index.ts'),
}

export const SUITE_NAMES = Object.keys(SUITES)

export async function loadSuite(name: string): Promise<Suite> {
  const load = Object.hasOwn(SUITES, name) ? SUITES[name] : undefined
  if (load) return (await load()).suite
  const hint = didYouMean(name, SUITE_NAMES) || ` The suites are ${SUITE_NAMES.join(', ')}.`
  throw new UsageError(`there is no suite ${name}.${hint}`)
}
