import type { Case, CaseSpec } from './case.ts'
import { formatCaseId } from './case-id.ts'
import type { Dataset, Suite, TargetContext } from './suite.ts'

export interface Plan {
  /** The selected suites by name, in the order they were named. */
  suites: Map<string, Suite>
  datasets: Record<string, Dataset>
  cases: Case[]
  /** About settings that no suite reads, and data that one left out. */
  warnings?: string[]
  /** What it was made from. Its `state` has what the suites loaded, which their players need too. */
  context: TargetContext
}

export function toCase(suite: string, spec: CaseSpec, trial: number): Case {
  const { scenario, title = scenario, revision = 1, pressure = null } = spec
  const identity = { suite, scenario, pressure, trial }
  return { ...spec, ...identity, title, revision: String(revision), id: formatCaseId(identity) }
}
