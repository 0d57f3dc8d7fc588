import { oneLine, printable } from '../../src/text/printable.ts'

/** GitHub makes links, mentions and emoji of these after parsing, so only a code span stops it. */
const LINKED = /@|:\/\/|www\.|#\d|GH-\d|:[\w+-]+:|mailto:|xmpp:/i
const MARKUP = /[\\`*[\]<>&~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu

/** One line that renders as exactly this text, in a paragraph, a heading, a list or a table cell. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/\||[^\s|]+/g, (word) => {
      if (word === '|') return '\\|'
      if (!LINKED.test(word)) return word.replace(MARKUP, '\\$&')
      // The sentence's own stop is no part of a case id that someone may copy.
      const [stop = ''] = /(?<=\d)[.,:]$/.exec(word) ?? []
      return codeSpan(word.slice(0, word.length - stop.length)) + stop
    })
    .replace(/^[-+=](?![\d.])|(?<=^\d+)[.)](?= |$)/, '\\$&')
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3)
  return `${fence}text\n${printable(text)}\n${fence}`
}

function codeSpan(word: string): string {
  const fence = fenceFor(word, 1)
  return fence.length > 1 ? `${fence} ${word} ${fence}` : `\`${word}\``
}

function fenceFor(text: string, least: number): string {
  const runs = printable(text).match(/`+/g) ?? []
  return '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), least))
}
