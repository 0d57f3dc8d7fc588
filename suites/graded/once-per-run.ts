import type { PlanContext } from '../../src/run/suite.ts'
import type { Settings } from '../../src/settings/schema.ts'

/** A suite's plan, data and player all need what it loads, and they share one settings object. */
export function oncePerRun<T>(
  load: (context: PlanContext) => Promise<T>,
): (context: PlanContext) => Promise<T> {
  const loaded = new WeakMap<Settings, Promise<T>>()
  return (context) => {
    const value = loaded.get(context.settings) ?? load(context)
    loaded.set(context.settings, value)
    return value
  }
}
