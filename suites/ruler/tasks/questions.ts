import { cutAtWord, fillWith, scatter } from '../../graded/words.ts'
import { pose, type RulerTask } from './task.ts'

/** Stands in for each document's label while the haystack is measured out. */
const LABEL = ' '.repeat('Document 100:\n\n'.length)

/** A corpus's question, with its paragraphs among others. A sample asks the same one at each length. */
export function questionTask(title: string, needs: 'squad' | 'hotpot'): RulerTask {
  return {
    title,
    needs,
    isUneven: () => true,
    make({ random, corpus, characters, sample }) {
      const { questions, paragraphs } = corpus[needs]
      const asked = questions[(sample - 1) % questions.length]
      if (!asked) throw new RangeError('The corpus has no questions.')
      const { question, answers, sources, related } = asked
      const near = random.shuffle(related.filter((text) => !sources.includes(text)))
      const start = random.int(0, paragraphs.length - 1)
      const placed = new Set([...sources, ...near])
      const unrelated = paragraphs.filter((text) => !placed.has(text))
      const far = unrelated.length > 0 ? unrelated : paragraphs
      const others = fillWith(
        characters,
        (at) => LABEL + (near[at] ?? far[(start + at) % far.length]),
        (text, room) => cutAtWord(text, room).trimEnd(),
      ).map((text) => text.slice(LABEL.length))
      return pose(
        'Read the documents below. A question about them follows.',
        scatter(random, random.shuffle(sources), random.shuffle(others))
          .map((text, at) => `Document ${at + 1}:\n${text}`)
          .join('\n\n'),
        `Question: ${question}\nReply with the answer only, in the words of the documents.`,
        answers,
      )
    },
  }
}
