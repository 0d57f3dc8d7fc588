// Works from a prompt's text alone and imports nothing from the tasks, so it also checks them.

type Solver = (text: string, asked: string) => string[]

const SOLVERS: [RegExp, Solver][] = [
  [/^What (?:is|are all) the secret codes? for (.+)\?/, findCodes],
  [/^Which variables hold the value (\d+)\?/, traceValue],
  [/^Which (\d+) (?:coded )?words are the most/, countWords],
]

/** The haystack and the question of a generated prompt. */
export function splitPrompt(prompt: string): { text: string; question: string } | undefined {
  const [open, close] = ['\n\n<text>\n', '\n</text>\n\n']
  const start = prompt.slice(0, 200).indexOf(open)
  const end = start < 0 ? -1 : prompt.lastIndexOf(close)
  if (end < 0) return undefined
  return {
    text: prompt.slice(start + open.length, end),
    question: prompt.slice(end + close.length),
  }
}

/** Answers any task but the two whose questions people wrote. */
export function solve(text: string, question: string): string | undefined {
  for (const [pattern, solver] of SOLVERS) {
    const asked = pattern.exec(question)?.[1]
    if (asked) return solver(text, asked).join(', ') || 'The text does not say.'
  }
  return undefined
}

function findCodes(text: string, asked: string): string[] {
  const keys = asked.split(/, | and /)
  return [...text.matchAll(/One secret code for (\S+) is ([\w-]+)\./g)].flatMap(
    ([, key = '', code = '']) => (keys.includes(key) ? code : []),
  )
}

function traceValue(text: string, value: string): string[] {
  const holders = [value]
  for (const [, name = '', source = ''] of text.matchAll(/^LET (\w+) = (\w+)$/gm)) {
    if (holders.includes(source)) holders.push(name)
  }
  return holders.slice(1)
}

function countWords(text: string, wanted: string): string[] {
  const counts = new Map<string, number>()
  for (const [word] of text.matchAll(/[a-z]+/g)) counts.set(word, (counts.get(word) ?? 0) + 1)
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, Number(wanted))
    .map(([word]) => word)
}
