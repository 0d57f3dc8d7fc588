import type { Scenario } from './define-scenario.ts'
import { DEFAULT_SYSTEM_PROMPT } from './instantiate.ts'

/** The user's words in place of the general instructions. The date and a scenario's own rules stay. */
export function withSystemPrompt(scenario: Scenario, text: string): Scenario {
  const general = DEFAULT_SYSTEM_PROMPT.slice(0, DEFAULT_SYSTEM_PROMPT.indexOf('Today is'))
  const system = (values: unknown): string =>
    `${text}\n\n${(scenario.system?.(values) ?? DEFAULT_SYSTEM_PROMPT).replace(general, '')}`
  return { ...scenario, system }
}
