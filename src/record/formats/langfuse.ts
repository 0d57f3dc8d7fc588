import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import { parseIfText } from '../../json-as-written.ts'
import type { RequestFormat, RequestOrReason } from '../log-format.ts'
import { readGeneration } from '../rebuild/read-generation.ts'
import type { Body } from '../routes.ts'

const isObservation = (row: Body): boolean =>
  ('traceId' in row || 'trace_id' in row) && /^[A-Z]+$/.test(String(row.type))

/** A trace with its observations, as the page downloads it, or observations one by one. */
export const langfuse: RequestFormat = {
  name: 'exports of Langfuse',
  matches: (row) => Array.isArray(row.observations) || isRecord(row.trace) || isObservation(row),
  read(row) {
    const observations = [row.observations ?? valueAt(row, 'trace', 'observations') ?? row].flat()
    return observations
      .filter(isRecord)
      .filter(({ type }) => type === 'GENERATION')
      .flatMap(readObservation)
  },
}

function readObservation(observation: Body): RequestOrReason[] {
  const metadata = parseIfText(observation.metadata)
  const [tools] = [listAt(metadata, 'tools')].filter((list) => list.length > 0)
  return readGeneration({
    input: observation.input,
    output: observation.output,
    attributes: Object(parseIfText(valueAt(metadata, 'attributes'))),
    parameters: {
      tools,
      ...Object(parseIfText(observation.modelParameters ?? observation.model_parameters)),
    },
    name: textAt(observation, 'name'),
  })
}
