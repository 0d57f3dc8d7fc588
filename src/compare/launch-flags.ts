import { commandWords } from '../text/shell-words.ts'

const FLAG = /^--?[A-Za-z]/
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s

/**
 * A launch command as names with values, so that two can be held side by side whatever their order
 * and line breaks. A variable is named `$NAME`, and the words outside any flag `command`.
 */
export function launchFlags(command: string): Map<string, string> {
  const flags = new Map<string, string[]>()
  const add = (name: string, ...values: string[]): void => {
    flags.set(name, [...(flags.get(name) ?? []), ...values])
  }
  let current = 'command'
  for (const word of commandWords(command)) {
    const [, variable, value = ''] = ASSIGNMENT.exec(word) ?? []
    if (FLAG.test(word)) {
      const [name = '', ...rest] = word.split('=')
      // vLLM takes underscores for hyphens.
      current = name.replaceAll('_', '-')
      add(current, ...(rest.length > 0 ? [rest.join('=')] : []))
    } else if (variable && ['command', '-e', '--env'].includes(current)) {
      add(`$${variable}`, value)
      if (flags.get(current)?.length === 0) flags.delete(current)
      current = 'command'
    } else add(current, word)
  }
  return new Map([...flags].map(([name, values]) => [name, values.join(' ') || 'set']))
}
