import { resolve } from 'node:path'
import type { PlanContext } from './suite.ts'

/** The paths that `dataset` gives a suite: those written as `SUITE=PATH`, or else the plain ones. */
export function datasetPaths(suite: string, { settings, root }: PlanContext): string[] {
  const entries = (settings.dataset ?? []).map((entry) => {
    const [, owner, path = entry] = /^([a-z-]+)=(.+)$/.exec(entry) ?? []
    return { owner, path: resolve(root, path) }
  })
  const own = entries.filter(({ owner }) => owner === suite)
  return (own.length > 0 ? own : entries.filter(({ owner }) => !owner)).map(({ path }) => path)
}
