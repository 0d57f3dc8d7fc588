import type { JobKind } from '../earlier-jobs.ts'
import { expectLastValues, withoutBlankLines } from '../end-state.ts'
import type { Fact, Recall } from '../history.ts'
import type { BySize } from '../session.ts'
import type { CodingTask, DrawnTask } from '../task.ts'
import { listOf } from '../world/names.ts'
import { joinLines } from '../world/workspace.ts'

// A sweep prefills each of these once for every level, so their prompts and calls are kept short.

function factsOf(kind: JobKind, by: BySize, recall: Recall) {
  const facts = recall(kind, by(1, 1, 3, 8, 20))
  const hint = facts
    .slice(0, 3)
    .map(
      ({ name, value, turnsAgo }) =>
        `For ${name} it was given ${value}, ${turnsAgo} turns earlier.`,
    )
  return { facts, hint: hint.join(' '), names: listOf(facts.map(({ name }) => name)) }
}

function listFile(
  path: string,
  facts: Fact[],
  line: (fact: Fact) => string,
): Pick<DrawnTask, 'after' | 'normalise'> {
  return {
    after: { [path]: joinLines(facts.map(line)) },
    // An environment file would have the names in capitals, with underscores.
    normalise: (text) =>
      withoutBlankLines(text)
        .toLowerCase()
        .replaceAll('_', '-')
        .replace(/ *= */g, '=')
        .trim()
        .split('\n')
        .sort()
        .join('\n'),
  }
}

const pair = ({ name, value }: Fact): string => `${name}=${value}`

export const EARLIER_WORK: CodingTask[] = [
  {
    id: 'recall-rule',
    title: 'keeps to a rule that was given many turns ago',
    depth: 0,
    draw(random, by, recall) {
      const { facts, hint } = factsOf('rule', by, recall)
      const line = `export const MAX = ${random.int(20, 99)}`
      const pathOf = ({ name }: Fact): string => `services/${name}/max.js`
      return {
        user: `We need \`${line}\` in ${facts.length > 1 ? 'new files' : 'a new file'}: ${listOf(facts.map(pathOf))}.`,
        after: Object.fromEntries(
          facts.map((fact) => [pathOf(fact), joinLines([fact.value, line])]),
        ),
        normalise: (text) => withoutBlankLines(text).replace(/;$/gm, ''),
        hint,
      }
    },
  },
  {
    id: 'recall-port',
    title: 'uses a value from the output of an earlier command',
    depth: 0.25,
    draw(_, by, recall) {
      const { facts, hint, names } = factsOf('preview', by, recall)
      return {
        user: `Create ports.txt with a line service=port for ${names}: where its preview last listened.`,
        ...listFile('ports.txt', facts, pair),
        hint,
      }
    },
  },
  {
    id: 'recall-edit',
    title: 'knows what a value was before its own edit',
    depth: 0.5,
    draw(_, by, recall) {
      const { facts, hint, names } = factsOf('timeout', by, recall)
      return {
        user: `Create undo.txt with a line service=number for ${names}: its read timeout just before you last halved it.`,
        ...listFile('undo.txt', facts, pair),
        hint,
      }
    },
  },
  {
    id: 'recall-test',
    title: 'uses a line of an earlier test log',
    depth: 0.75,
    draw(_, by, recall) {
      const { facts, hint, names } = factsOf('flaky', by, recall)
      return {
        user: `Create flaky.txt with the name of each test that needed a retry in your last run for ${names}, one a line.`,
        ...listFile('flaky.txt', facts, ({ value }) => value),
        hint,
      }
    },
  },
  {
    id: 'recall-commit',
    title: 'names a commit that it made earlier',
    depth: 0.9,
    draw(_, by, recall) {
      const { facts, hint, names } = factsOf('commit', by, recall)
      const hashes = facts.map(({ value }) => value)
      return {
        user: `What was your latest commit for ${names}? End with a line that has only the short ${facts.length > 1 ? 'hashes, in that order' : 'hash'}.`,
        check: (trace) => expectLastValues(trace, /\b[a-f\d]{7}\b/g, hashes, hint),
        solution: () => [hashes.join(',')],
      }
    },
  },
]
