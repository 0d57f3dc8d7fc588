import { instantiate } from '../../../src/scenario/instantiate.ts'
import { rehearse } from '../../../src/scenario/rehearse.ts'

/** Grades a conversation at seed 7. A reply is `{ content, calls: [[tool, args]] }`, and the last repeats. */
export function gradeReplies(scenario, replies) {
  let taken = 0
  return rehearse(instantiate(scenario, 7), () => {
    const { content, calls = [] } = replies[taken++] ?? { content: replies.at(-1).content }
    return {
      content,
      calls: calls.map(([name, args]) => ({ name, arguments: JSON.stringify(args) })),
    }
  })
}
