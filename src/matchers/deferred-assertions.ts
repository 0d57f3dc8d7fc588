import { chai, expect } from 'vitest'
import { isRecord } from '../json.ts'
import { currentGrading, type Grading, isThenable, noteError } from './grading.ts'

/**
 * `expect.soft`, `expect.poll`, `resolves` and `rejects` report to the running Vitest test and may
 * never throw, so a case would keep its credit. Inside a `check` they report to its grading.
 */
export function gradeDeferredAssertions(): void {
  const { prototype } = chai.Assertion
  const withContext = Reflect.get(prototype, 'withContext') as (context: object) => unknown
  Reflect.set(prototype, 'withContext', function (this: object, context: object) {
    adopt(this)
    return withContext.call(this, context)
  })

  for (const name of ['resolves', 'rejects']) {
    const { get } = Object.getOwnPropertyDescriptor(prototype, name) ?? {}
    Object.defineProperty(prototype, name, {
      get(this: object) {
        adopt(this)
        return awaitAtEnd(get?.call(this))
      },
    })
  }

  const { poll } = expect
  expect.poll = (...args) => awaitAtEnd(poll(...args))
}

/** Gives an assertion a stand-in for its test, which is where Vitest puts a soft failure. */
function adopt(assertion: object): void {
  const grading = currentGrading.getStore()
  if (!grading) return
  // Vitest has made a plain copy of the error by then, and calls a custom matcher's "Error".
  const push = (copy: Error): void => {
    const name = copy.name === 'Error' ? 'AssertionError' : copy.name
    noteError(grading, Object.assign(new Error(), { message: copy.message, name }))
  }
  chai.util.flag(assertion, 'vitest-test', { type: 'test', result: { errors: { push } } })
}

/** Follows a chain such as `.not.toBe(1)` to the promise that it ends in. */
function awaitAtEnd<Chain extends object>(
  chain: Chain,
  grading = currentGrading.getStore(),
): Chain {
  if (!grading) return chain
  return new Proxy(chain, {
    get(target, key) {
      const next: unknown = Reflect.get(target, key)
      if (typeof next !== 'function') return isRecord(next) ? awaitAtEnd(next, grading) : next
      return (...args: unknown[]) => {
        const result: unknown = next.apply(target, args)
        return isThenable(result) ? noteUnlessAwaited(result, grading) : result
      }
    },
  })
}

function noteUnlessAwaited(result: PromiseLike<unknown>, grading: Grading): Promise<unknown> {
  const promise = Promise.resolve(result)
  let isAwaited = false
  const ended = promise.then(
    () => {},
    (error) => void (isAwaited || noteError(grading, error)),
  )
  grading.pending.push(ended)
  return new Proxy(promise, {
    get(target, key) {
      isAwaited = true
      const member: unknown = Reflect.get(target, key)
      return typeof member === 'function' ? member.bind(target) : member
    },
  })
}
