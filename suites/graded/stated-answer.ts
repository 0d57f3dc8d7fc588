const BOX = /\\(?:boxed|fbox)\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/g
/** A Markdown heading starts the same way, so little may follow. */
const HASHES = /####[ \t]*(?!\d+[.)]\s+\S)(\S+(?:[ \t]+[a-z]\S*){0,3})[ \t]*$/gm
const TAG = /<answer>(.*?)<\/answer>/gis
const LEAD_IN =
  /\b(?:answer|correct (?:choice|option))\b[*_ ]*(?:(?:is|would be|should be)\b[*_ ]*:?|[:=：]|$)(?:[\s*_]|\$\$|\\\[)*(?=([^\n]*))/gim

/** What a reply marks as its answer, in any usual way, the last mark first. */
export function statedAnswers(reply: string): string[] {
  return [BOX, HASHES, TAG, LEAD_IN]
    .flatMap((pattern) => [...reply.matchAll(pattern)])
    .sort((a, b) => b.index - a.index)
    .map(([, stated = '']) => withoutMarkup(stated))
}

/** Takes off Markdown's emphasis and LaTeX's wrappers and spacing. */
export function withoutMarkup(text: string): string {
  return text
    .replace(/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, '$1/$2')
    .replace(/\\[,!]|\{,\}/g, '')
    .replace(/\\(?:text\w*|math\w+|boxed|[()[\] ;])|[*`{}$\\]/g, '')
    .trim()
}
