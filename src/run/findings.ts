import { groupBy } from '../group-by.ts'
import type { CaseResult } from './result.ts'
import { lastReplyOf } from './transcript.ts'

type Evidence = Pick<CaseResult, 'suite' | 'outcome' | 'cause' | 'message' | 'finding' | 'excerpt'>

/**
 * Groups the results that show one fault, in order of first appearance. `linkOf` joins groups that
 * something else has shown to be one, such as an experiment.
 */
export function groupFindings<T extends Evidence>(
  results: readonly T[],
  linkOf: (result: T) => string | undefined = () => undefined,
): [T, ...T[]][] {
  const parents = new Map<string, string>()
  const rootOf = (key: string): string => {
    let root = key
    while (parents.has(root)) root = parents.get(root) as string
    return root
  }
  const keyed = results.map((result) => {
    const key = findingKey(result)
    for (const link of [sameReplyKey(result), linkOf(result)]) {
      if (link && rootOf(link) !== rootOf(key)) parents.set(rootOf(link), rootOf(key))
    }
    return { result, key }
  })
  const groups = [...groupBy(keyed, ({ key }) => rootOf(key)).values()]
  return groups.map((group) => group.map(({ result }) => result) as [T, ...T[]])
}

/** Equal for results whose cause is the same, and whose messages differ only in their values. */
export function findingKey({ suite, outcome, cause, message, finding }: Evidence): string {
  if (finding) return `finding ${finding}`
  // Where in a reply the loop began is chance.
  if (cause === 'degenerate-output') return cause
  const shape = shapeOf(outcome === 'error' ? message : gistOf(message))
  if (cause !== 'wrong-behaviour') return `${cause ?? outcome} ${shape}`
  // What each scenario expected is beside the point when the model called nothing at all.
  return `${cause} ${suite} ${/no call was|made no call/i.test(message) ? 'no call' : shape}`
}

/** A grader says what is wrong in its first line. Of the evidence below, only the headings count. */
function gistOf(message: string): string {
  const [first = '', ...rest] = message.replace(/^on turn \d+[,:] /, '').split('\n')
  return [first, ...(first.endsWith(':') ? rest : rest.filter((line) => line.endsWith(':')))].join(
    '\n',
  )
}

/** One answer to different questions is one fault, whatever each grader made of it. */
function sameReplyKey({ cause, finding, excerpt = '' }: Evidence): string | undefined {
  if (finding || cause !== 'wrong-behaviour' || /^call: /m.test(excerpt)) return undefined
  const reply = lastReplyOf(excerpt)
  return reply && `reply ${reply}`
}

const VALUES = [
  /"(?:[^"\\\n]|\\.)*"|`[^`\n]*`|(?<!\w)'[^'\n]*'(?!\w)/g,
  /[{[].*[}\]]/g,
  // Names of tools and of their parameters.
  /(?<=arguments of |calls? to )[\w.-]+|(?<=[:;] )[\w.]+(?=: Invalid| is missing)/g,
  // Proper names, and a bare word where a value is given.
  /(?<=[a-z,] )[A-Z][a-z]+\b|(?<=\b(?:expected|wanted|got|received|said|answered|instead of) )\w+(?=[,.;]| but | and |$)/g,
  // Numbers, ids, paths and addresses. An HTTP status tells two faults apart.
  /(?<!HTTP )(?<![^\s(=])[^\s(=]*[\d_/@][^\s,;:)]*/g,
]

/** A message without its values. Indented lines only list values, and a list may have any length. */
export function shapeOf(message: string): string {
  const prose = message.slice(0, 2000).replace(/\n[ \t].*/g, '')
  const masked = VALUES.reduce((text, value) => text.replace(value, '_'), prose)
  const clauses = masked
    .replace(/(_ \w+)s\b/g, '$1')
    .replace(/_(?:(?:,| and| or)? _)+/g, '_')
    .split(/[;:.,]\s|\n/)
  return [...new Set(clauses.map((clause) => clause.replace(/\.$/, '')))].join('|')
}
