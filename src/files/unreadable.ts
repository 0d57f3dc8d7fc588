import { isUsageError, messageOf, UsageError } from '../errors.ts'

/** A handler that names the file in a read error. `what` is its role, such as "the dataset". */
export function unreadable(path: string, what: string): (error: unknown) => never {
  return (error) => {
    if (isUsageError(error)) throw error
    throw new UsageError(`Cannot read ${what} ${path}: ${messageOf(error)}. Check the path.`)
  }
}
