/** The text without the Markdown, LaTeX, HTML and typography that may stand inside a value. */
export function plainText(text: string): string {
  return text
    .replace(/[º˚]/g, '°')
    .normalize('NFKD')
    .replace(/\u0304/g, '')
    .normalize('NFC')
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/\{,\}/g, ',')
    .replace(/\^\{?\\circ\}?|\\degree|&deg;/g, '°')
    .replace(/\\[,;:! ]|&(?:nbsp|thinsp);/g, ' ')
    .replace(/\\(?:times|cdot)\b/g, '×')
    .replace(/\\(?:text\w*|math\w+|boxed)\{([^{}]*)\}/g, '$1')
    .replace(/\\(?:text\w*|math\w+|boxed)\{([^{}]*)\}/g, '$1')
    .replace(/\\(?=[_*#$%.-])|\\[()[\]]|\*\*|`|<\/?(?:b|i|u|em|strong|code)>/g, '')
    .replace(/(?<![\w*])([*_]{1,2})(?=\S)([^*\n]{1,200}?)(?<=\S)\1(?![\w*])/g, '$2')
}

/** A stretch of a text. */
export interface Span {
  start: number
  end: number
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length }
}

/** The spans that touch none of the others. */
export function apartFrom<Own extends Span>(spans: Own[], others: Span[]): Own[] {
  const taken = new Uint8Array(others.reduce((last, { end }) => Math.max(last, end), 0))
  for (const { start, end } of others) taken.fill(1, start, end)
  return spans.filter(({ start, end }) => !taken.subarray(start, end).includes(1))
}

export const SENTENCE_END = /\n|(?<!\be\.g|\bi\.e)(?<=\S)[.!?]["”')]*\s/

/** How far a sentence is followed from a value, so that a huge line costs no more than a short one. */
const REACH = 240

/** The words of its sentence that come before a span, and those that come after it. */
export function around(text: string, { start, end }: Span): { before: string; after: string } {
  return {
    before:
      text
        .slice(Math.max(0, start - REACH), start)
        .split(SENTENCE_END)
        .at(-1) ?? '',
    after: text.slice(end, end + REACH).split(SENTENCE_END)[0] ?? '',
  }
}
