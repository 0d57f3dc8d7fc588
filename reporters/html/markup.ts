import { printable } from '../../src/text/printable.ts'

/** Text that is HTML already. Only `html` and our own constants make one. */
export class Markup {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[]

/** A template that escapes every value put into it, so forgetting to is not possible. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Markup {
  // The source's own indentation would be repeated for every case of a large run.
  const parts = literals.map((part) => part.replace(/\n\s+/g, '\n'))
  return new Markup(parts.reduce((text, part, at) => text + render(values[at - 1]) + part))
}

function render(value: Content): string {
  if (value instanceof Markup) return value.text
  if (value === false || value === null || value === undefined) return ''
  if (typeof value === 'object') return value.map(render).join('')
  return printable(String(value)).replace(
    /[&<>"']/g,
    (character) => `&#${character.charCodeAt(0)};`,
  )
}
