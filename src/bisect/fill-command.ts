import { shellCommand } from '../text/shell.ts'

/** The quotes and escapes of a shell command, and `{}` where it is not a value in JSON. */
const TOKEN = /\\[\s\S]|['"]|(?<!":\s*)\{\}/g

export function hasPlaceholder(template: string): boolean {
  return fillWithFlags(template, []) !== template
}

/** The value stays one word, whatever it holds and whichever quotes stand around `{}`. */
export function fillWithValue(template: string, value: string): string {
  return fill(template, (quote) => {
    if (quote === "'") return value.replaceAll("'", "'\\''")
    return quote ? value.replace(/["\\$`]/g, '\\$&') : shellCommand([value])
  })
}

/** Flags go in as typed, so that one may bring its value and its own quotes. */
export function fillWithFlags(template: string, flags: readonly string[]): string {
  return fill(template, () => flags.join(' '))
}

function fill(template: string, textIn: (quote: string | undefined) => string): string {
  let quote: string | undefined
  return template.replace(TOKEN, (token) => {
    if (token === '{}') return textIn(quote)
    // Between single quotes a backslash escapes nothing.
    const mark = quote === "'" ? token.at(-1) : token
    if (mark === "'" || mark === '"') quote = quote === mark ? undefined : (quote ?? mark)
    return token
  })
}
