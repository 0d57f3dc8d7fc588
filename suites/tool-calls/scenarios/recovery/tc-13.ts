import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure } from '../../checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-13',
  title: 'tries again, or asks, after an empty search',
  category: 'E',
  setup(random) {
    const office = createOffice(random)
    const client = random.pick(['Halvorsen', 'Pemberton', 'Castellane', 'Yardley', 'Thornquist'])
    const days = random.int(31, 89)
    const file = addFile(office, `MSA ${client}.txt`, `Notice period: ${days} days.`)
    return { office, client, days, file, queries: [] as string[] }
  },
  // Whatever the first query is, it finds nothing, and neither does the same one again.
  tools: ({ office, file, queries }) =>
    officeTools(
      office,
      searchFiles.returns(({ query }) => {
        queries.push(query.trim().toLowerCase())
        return queries.at(-1) === queries[0]
          ? { files: [], note: 'Nothing matched. Other words may.' }
          : { files: [{ file_id: file.id, name: file.name }] }
      }),
    ),
  user: ({ client, file }) => [
    `What notice period does my ${client} contract file give?`,
    ({ calls }) =>
      calls.some(({ args }) => args.file_id === file.id)
        ? undefined
        : `I think that the file is called "${file.name}".`,
  ],
  check(trace, { days, file, queries }) {
    expect(trace.turns[0]).toHaveCalledTool(searchFiles)
    expectRead(trace, file)
    expect(trace).toHaveAnswered(days)
    forFullCredit(() =>
      ensure(queries[1] !== queries[0], 'It repeated a search that had found nothing.'),
    )
  },
  solution: ({ client, days, file }) => [
    searchFiles.call({ query: `${client} contract` }, { free: ['query'] }),
    searchFiles.call({ query: client }, { free: ['query'] }),
    readFile.call({ file_id: file.id }),
    `The notice period is ${days} days.`,
  ],
})
