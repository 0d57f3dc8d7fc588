import type { ErrorCause, FaultKind } from './causes.ts'

/** An error whose message is the whole story, so it is shown without a stack trace. */
export class PlainError extends Error {
  constructor(name: string, message: string) {
    super(message)
    this.name = name
    this.stack = `${name}: ${message}`
  }
}

/** Bad flags, config or input. The run stops with exit code 2. */
export class UsageError extends PlainError {
  constructor(message: string) {
    super('UsageError', message)
  }
}

/** Nothing was measured. A case that throws this gets the outcome `error`, never a score. */
export class InfraError extends PlainError {
  readonly code: ErrorCause
  readonly status: number | undefined
  /** The fault is in how the server or the target is set up, so every request will meet it. */
  readonly permanent: boolean
  readonly wantsKey: boolean
  /** Set when it was the warm-up that failed, which no case's requests would show. */
  request?: { url: URL; body: string }

  constructor(
    code: ErrorCause,
    message: string,
    details: { status?: number; permanent?: boolean; wantsKey?: boolean } = {},
  ) {
    super('InfraError', message)
    this.code = code
    this.status = details.status
    this.permanent = details.permanent ?? false
    this.wantsKey = details.wantsKey ?? false
  }

  get fault(): FaultKind | undefined {
    return this.code === 'http-error' && this.status ? `HTTP ${this.status}` : undefined
  }
}

/** Matches by name, since Vitest bundles a config file with its own copy of our classes. */
export function isUsageError(error: unknown): error is UsageError {
  return (error as Error | undefined)?.name === 'UsageError'
}

/** `undefined` in place of a usage error, for a file or a run that the caller can do without. */
export function ifUsable<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (isUsageError(error)) return undefined
    throw error
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
