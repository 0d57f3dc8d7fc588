import { UsageError } from '../../errors.ts'

const PLACEHOLDER = /\{(\w+)\}/g
/** Read from the left, so that in `{n}}}` the first brace ends the placeholder. */
const PLACEHOLDER_OR_ESCAPE = /\{\{|\}\}|\{(\w+)\}/g
const MAX_LENGTH = 100_000

/** Fills `{name}` from the values, which may hold placeholders too. Unknown ones stay. */
export function fillTemplate(
  template: string,
  values: ReadonlyMap<string, string>,
  within: readonly string[] = [],
): string {
  // Nested JSON ends in `}}` but never starts with `{{`, so only `{{` shows that braces are doubled.
  const pattern = template.includes('{{') ? PLACEHOLDER_OR_ESCAPE : PLACEHOLDER
  const filled = template.replace(pattern, (found, name?: string) => {
    if (name === undefined) return found.slice(1)
    if (within.includes(name))
      throw new UsageError(`{${name}} is defined by itself. Give it a value.`)
    const value = values.get(name)
    return value === undefined ? found : fillTemplate(value, values, [...within, name])
  })
  if (filled.length <= MAX_LENGTH) return filled
  throw new UsageError('its placeholders expand to more than a command can hold.')
}
