import { statedAnswers, withoutMarkup } from '../graded/stated-answer.ts'

const NUMBER =
  /(?:(?<![\w)])[-−])?(?:\d{1,3}(?:[,\u202f\u00a0]\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?(?:\/\d+)?/g
const HEDGE = /^\D*\d[\d.,]*\s*(?:or|to)\s+-?\d/

function numbersIn(text: string): number[] {
  return (withoutMarkup(text).match(NUMBER) ?? []).map((written) => {
    const [above, below = 1] = written.replace('−', '-').replace(/[,\s]/g, '').split('/')
    return Number(above) / Number(below)
  })
}

/** The number that a reply gives as its answer. `undefined` when it gives none, or a choice of two. */
export function finalNumber(reply: string): number | undefined {
  const stated = statedAnswers(reply).find((text) => /\d/.test(text))
  if (stated !== undefined) {
    // In "9 × 2 = 18 (for 9 eggs)" the answer follows the last sign outside the aside.
    const [sentence = ''] = stated.replace(/\s\([^()]*\)/g, '').split(/(?<=\d\D*)\.\s/)
    const result = (/\d/.test(sentence) ? sentence : stated).split('=').at(-1) ?? ''
    return HEDGE.test(result) ? undefined : numbersIn(result)[0]
  }
  const line = reply.split('\n').findLast((text) => /\d/.test(text)) ?? ''
  const bold = line.match(/\*\*.+?\*\*/g)?.findLast((text) => /\d/.test(text))
  return numbersIn(bold ?? line).at(-1)
}
