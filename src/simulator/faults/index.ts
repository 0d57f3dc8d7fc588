import { UsageError } from '../../errors.ts'
import { createRandom } from '../../random.ts'
import { didYouMean } from '../../text/nearest.ts'
import type { Fault, FaultContext, Hooks } from '../fault.ts'
import { CRASH_FAULTS } from './crash.ts'
import { GRADED_FAULTS } from './graded.ts'
import { LOGPROB_FAULTS } from './logprobs.ts'
import { MODEL_FAULTS } from './model.ts'
import { ORDER_FAULTS } from './order.ts'
import { OUTAGE_FAULTS } from './outage.ts'
import { SHAPE_FAULTS } from './shapes.ts'
import { SPEED_FAULTS } from './speed.ts'
import { STATE_FAULTS } from './state.ts'
import { strikeFault } from './strike.ts'
import { TRAFFIC_FAULTS } from './traffic.ts'
import { TRIGGER_FAULTS } from './triggers.ts'
import { WIRE_FAULTS } from './wire.ts'

export const FAULTS: Record<string, Fault> = {
  ...OUTAGE_FAULTS,
  ...CRASH_FAULTS,
  ...MODEL_FAULTS,
  ...ORDER_FAULTS,
  ...WIRE_FAULTS,
  ...TRIGGER_FAULTS,
  ...SHAPE_FAULTS,
  ...STATE_FAULTS,
  ...SPEED_FAULTS,
  ...TRAFFIC_FAULTS,
  ...GRADED_FAULTS,
  ...LOGPROB_FAULTS,
  strike: strikeFault((name, context) => createFault(name, context.random.int(0, 1e9), context)),
}

/** Builds the hooks for a fault written as `name` or `name=argument`. */
export function createFault(
  typed: string,
  seed: number,
  context: Omit<FaultContext, 'argument' | 'random'>,
): Hooks {
  const [, name = '', given] = /^([^=]*)(?:=(.*))?$/.exec(typed) ?? []
  const fault = Object.hasOwn(FAULTS, name) ? FAULTS[name] : undefined
  if (!fault) {
    const hint = didYouMean(name, Object.keys(FAULTS)) || ' See tool-eval simulate --list-faults.'
    throw new UsageError(`the simulator has no fault ${name}.${hint}`)
  }
  if (given !== undefined && fault.argument === undefined) {
    throw new UsageError(`the fault ${name} takes no value. Write it as ${name}.`)
  }
  const argument = given ?? fault.argument ?? ''
  const numeric = /^[\d.]+$/.test(fault.argument ?? '')
  if (numeric && !(Number.parseFloat(argument) >= 0 && Number.isFinite(Number(argument)))) {
    throw new UsageError(`the fault ${name} takes a number, as in ${name}=${fault.argument}.`)
  }
  return fault.create({ ...context, argument, random: createRandom(seed, 'fault', typed) })
}
