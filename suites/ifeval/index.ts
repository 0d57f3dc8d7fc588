import { z } from 'zod'
import { UsageError } from '../../src/errors.ts'
import { parseRow } from '../../src/files/json-lines.ts'
import { didYouMean } from '../../src/text/nearest.ts'
import { oneLine } from '../../src/text/printable.ts'
import { accuracySuite } from '../graded/accuracy-suite.ts'
import { fromListCell } from '../graded/list-cell.ts'
import { findBreaches, type GivenInstruction, INSTRUCTIONS } from './instructions.ts'
import { obey } from './obey.ts'

const EXPECTED =
  'An IFEval row has a prompt, an instruction_id_list, and kwargs for each instruction.'

const rowSchema = z.object({
  prompt: z.string().trim().min(1),
  instruction_id_list: z.preprocess(fromListCell, z.array(z.string()).min(1)),
  kwargs: z.preprocess(fromListCell, z.array(z.record(z.string(), z.unknown()))),
})

export const suite = accuracySuite({
  name: 'ifeval',
  version: 1,
  columns: ['key', 'prompt', 'instruction_id_list', 'kwargs'],
  source: { repository: 'google/IFEval', file: 'ifeval_input_data.jsonl' },
  parse(value, { where }) {
    const { prompt, instruction_id_list: ids, kwargs } = parseRow(rowSchema, value, where, EXPECTED)
    const asked = ids.map((id, at): GivenInstruction => {
      const instruction = Object.hasOwn(INSTRUCTIONS, id) ? INSTRUCTIONS[id] : undefined
      if (!instruction) {
        const hint = didYouMean(id, Object.keys(INSTRUCTIONS)) || ' Take the row out.'
        throw new UsageError(`${where}: ${oneLine(id)} is no instruction of IFEval.${hint}`)
      }
      // Parsing drops the nulls with which the Hub's copy pads each instruction's kwargs.
      const own = parseRow(instruction.schema, kwargs[at], `${where}: ${id}`, EXPECTED)
      return { id, kwargs: own as GivenInstruction['kwargs'] }
    })
    const gold = asked.map((one) => JSON.stringify(one))
    return { prompt, gold, solution: obey(asked), category: ids[0]?.split(':')[0] }
  },
  grade(reply, gold) {
    const breaches = findBreaches(
      reply,
      gold.map((one) => JSON.parse(one) as GivenInstruction),
    )
    return { score: Number(breaches.length === 0), message: breaches.join('; ') }
  },
})
