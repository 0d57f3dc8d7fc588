import type { Fault } from '../fault.ts'
import { API_FAULTS } from './wire/apis.ts'
import { ARGUMENT_FAULTS } from './wire/arguments.ts'
import { CHUNK_FAULTS } from './wire/chunks.ts'
import { CONTRACT_FAULTS } from './wire/contract.ts'
import { PARSER_FAULTS } from './wire/parsers.ts'

/** One fault for each kind of bug that real servers have had between the model and the wire. */
export const WIRE_FAULTS: Record<string, Fault> = {
  ...PARSER_FAULTS,
  ...ARGUMENT_FAULTS,
  ...CHUNK_FAULTS,
  ...CONTRACT_FAULTS,
  ...API_FAULTS,
}
