import type { ToolSpec } from '../../client/types.ts'
import { valueAt } from '../../json.ts'
import type { Feature } from '../sample.ts'
import { argument, plainArgument } from './argument.ts'
import { spellingsIn } from './spellings.ts'
import { NO_ARGUMENTS } from './tools.ts'

/** The features of a call that was written by hand. */
export function featuresOfCall({ parameters }: ToolSpec, args: object): Feature[] {
  const features = Object.entries(args).map(([name, value]) =>
    typeof value === 'string'
      ? plainArgument(value)
      : argument(`an argument like "${name}"`, valueAt(parameters, 'properties', name), value, {
          simpler: [plainArgument(value), ...spellingsIn(valueAt(parameters, 'properties', name))],
        }),
  )
  return features.length > 0 ? features : [NO_ARGUMENTS]
}
