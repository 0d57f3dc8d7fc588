import { resolve } from 'node:path'
import type { Settings } from '../settings/schema.ts'
import { SUITE_NAME } from '../settings/setting.ts'
import type { PlanContext } from './suite.ts'

function entriesOf({ dataset = [] }: Settings): { owner?: string; path: string }[] {
  return dataset.map((entry) => {
    const [, owner, path = entry] = entry.match(`^(${SUITE_NAME})=(.+)$`) ?? []
    return { owner, path }
  })
}

/** The suites that `dataset` names. */
export function datasetOwners(settings: Settings): string[] {
  return [...new Set(entriesOf(settings).flatMap(({ owner }) => owner ?? []))]
}

/** The paths that `dataset` gives a suite: those written as `SUITE=PATH`, or else the plain ones. */
export function datasetPaths(suite: string, { settings, root }: PlanContext): string[] {
  const wanted = datasetOwners(settings).includes(suite) ? suite : undefined
  return entriesOf(settings).flatMap(({ owner, path }) =>
    owner === wanted ? resolve(root, path) : [],
  )
}
