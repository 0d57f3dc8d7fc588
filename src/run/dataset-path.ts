import { resolve } from 'node:path'
import type { Settings } from '../settings/schema.ts'
import { SUITE_NAME } from '../settings/setting.ts'
import type { PlanContext, TargetContext } from './suite.ts'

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

/** A suite's context. Its `dataset` has the paths written as `SUITE=PATH`, or else the plain ones. */
export function contextFor(suite: string, context: TargetContext): PlanContext {
  const { settings, root } = context
  const wanted = datasetOwners(settings).includes(suite) ? suite : undefined
  const own = entriesOf(settings).filter(({ owner }) => owner === wanted)
  return { ...context, dataset: own.map(({ path }) => resolve(root, path)) }
}
