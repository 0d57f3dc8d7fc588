import { plainText } from './plain-text.ts'

const wordsOf = (text: string): string => (text.match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')

const LABEL = /^(?:\w+ )?(?:status|result|answer|outcome|verdict) /i

/** Whether the form stands alone at the end, after any label. `DONE` never matches `NOT DONE`. */
export function endsWithForm(answer: string, form: string): boolean {
  const plain = plainText(answer).trimEnd()
  const wanted = wordsOf(form).toUpperCase()
  return [plain, plain.replace(/(?<=\S) \([^()\n]*\)\W{0,4}$/, '')].some((text) => {
    const last = wordsOf(text.split(/\n|[.!?;]\s|\s-\s|[:—|=→]/).findLast(wordsOf) ?? '')
    // Only capitals tell "the status is DONE" from a sentence that happens to end so.
    return (
      [last, last.replace(LABEL, '')].some((words) => words.toUpperCase() === wanted) ||
      (/\bis /.test(last) && last.endsWith(` is ${wanted}`))
    )
  })
}
