import { stripVTControlCharacters } from 'node:util'

const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu

/** Makes outside text safe for a terminal or XML: no escape sequences, controls or reordering. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .toWellFormed()
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
    })
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim()
}
