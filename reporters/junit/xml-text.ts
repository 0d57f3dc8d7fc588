import { oneLine, printable } from '../../src/text/printable.ts'

/** Text for an element. The builder uses CDATA, and breaks on a second `]]>` within one. */
export function xmlBody(text: string): string {
  return printable(text).replaceAll(']]>', ']]\u200B>')
}

/** Text for an attribute. The builder leaves `&` alone where it looks like an entity already. */
export function xmlAttribute(text: string): string {
  return oneLine(text)
}
