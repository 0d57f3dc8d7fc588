import type { Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { quote } from '../../src/text/format.ts'
import { askAndGrade, type Grader } from '../graded/ask.ts'
import type { GradedQuestion } from '../graded/dataset.ts'
import { anls } from './anls.ts'

/** ANLS punishes a whole sentence, so a bare question gets this line. */
export const BE_BRIEF = '\nReply with one word or a short phrase, and nothing else.'

/** What engines say when the model, or the way that it is served, has no vision. */
export const NO_IMAGES =
  /not a multimodal model|at most 0 image|image input is not supported|mmproj|missing data required for image|(does not|doesn't) (support|accept) (\w+ )?(image|vision|multi-?modal)|(image|vision|multi-?modal)[\w -]{0,30} (is |are )?(not supported|not enabled|disabled|only supported by)/i

/** A refusal of one page, by a server that takes others. */
const THIS_IMAGE = /\b(format|size|dimensions?|resolution|too large)\b/i

/** Vision models spend at least this on a page, and chat templates less on their own words. */
const LEAST_IMAGE_TOKENS = 64

const grader: Grader = {
  grade: (answer, gold) => ({
    score: anls(answer, gold),
    message: `the answer is ${quote(answer.trim(), 80)}, not ${gold.map((text) => quote(text, 80)).join(' or ')}`,
  }),
}

/** One refusal speaks for the suite, and spares the upload of every other page. */
const seen = perRun((_: Server): { refusal?: Verdict } => ({}))

export function showPages(urls: string[], text: string): Message[] {
  const images = urls.map((url) => ({ type: 'image' as const, url }))
  return [{ role: 'user', content: [...images, { type: 'text', text }] }]
}

export async function askAboutPages(
  context: CaseContext,
  load: () => Promise<GradedQuestion>,
): Promise<Verdict> {
  const { server } = context
  const known = seen(server).refusal
  if (known) return known
  try {
    return await askAndGrade(context, { question: await load(), ...grader }, (counted) => {
      if (counted !== null && counted < LEAST_IMAGE_TOKENS) {
        context.warn('the server counted too few tokens for an image, so it may have dropped it')
      }
    })
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    if (!NO_IMAGES.test(error.message) || THIS_IMAGE.test(error.message)) throw error
    const said = /\(.*\)/.exec(error.message)?.[0] ?? `(${error.message})`
    const refusal: Verdict = { outcome: 'skipped', message: `the server takes no images ${said}` }
    seen(server).refusal = refusal
    return refusal
  }
}
