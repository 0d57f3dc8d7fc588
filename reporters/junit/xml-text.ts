import { printable } from '../../src/text/printable.ts'

/** Stands in for `]]>` while the builder works. `printable` has removed any real one. */
const CDATA_END = '\u202E'

/** Text for an element. The builder uses CDATA, and breaks on a second `]]>` within one. */
export function xmlBody(text: string): string {
  return printable(text).replaceAll(']]>', CDATA_END)
}

/** Puts right what the builder cannot write, or writes against Jenkins' schema. */
export function finishXml(xml: string): string {
  const valid = xml.replace(/(<testsuites [^>]*?) skipped="\d+"/, '$1')
  return `${valid.replaceAll(CDATA_END, ']]]]><![CDATA[>')}\n`
}
