import { z } from 'zod'

const call = z.object({ name: z.string(), arguments: z.string() })

/** What in a reply shows a bug, in terms that `repro.sh` can check without this tool. */
export const signSchema = z.discriminatedUnion('is', [
  /** A cause such as `leaked-tool-call`, or a kind of deviation such as `shared-index`. */
  z.object({ is: z.literal('defect'), kind: z.string() }),
  /** An error with this status and mostly these words. */
  z.object({ is: z.literal('refused'), status: z.number(), words: z.string() }),
  /** A whole reply, where a refusal is due. */
  z.object({ is: z.literal('answered') }),
  /** The connection drops, the stream breaks off, or the server is gone. */
  z.object({ is: z.literal('broken') }),
  /** The reply has not ended after so long, or with `silent`, has paused for so long. */
  z.object({
    is: z.literal('slow'),
    seconds: z.number().positive(),
    silent: z.boolean().optional(),
  }),
  /** The server still counts a running request this long after the last one has ended. */
  z.object({ is: z.literal('still-running'), seconds: z.number().positive() }),
  /** Fewer of the prompt's tokens than this came from the cache. */
  z.object({ is: z.literal('cache-miss'), min: z.number() }),
  /** The reply breaks what the request's fields demand, such as a tool choice or a stop string. */
  z.object({ is: z.literal('ignored') }),
  /** Any answer but this, apart from white space at its ends. */
  z.object({ is: z.literal('other-text'), text: z.string() }),
  /** Anything but exactly these calls, in any order. */
  z.object({ is: z.literal('other-calls'), calls: z.array(call) }),
  /** These are not all in the answer and the arguments, or not in this order. */
  z.object({ is: z.literal('lacks'), texts: z.array(z.string()) }),
  /** This is in the answer or the arguments, at least so many times. */
  z.object({ is: z.literal('holds'), text: z.string(), times: z.number().optional() }),
  /** These calls, or without any, much the same words. It counts when all requests with it agree. */
  z.object({ is: z.literal('same'), calls: z.array(call), text: z.string() }),
  /** Fewer or more calls than this, or a call of another tool than `name`. */
  z.object({
    is: z.literal('call-count'),
    min: z.number(),
    max: z.number().optional(),
    name: z.string().optional(),
  }),
  /** The answer is no JSON of this schema. */
  z.object({ is: z.literal('off-format'), schema: z.unknown() }),
  /** A call names none of these tools, or breaks its tool's schema. */
  z.object({ is: z.literal('off-schema'), tools: z.record(z.string(), z.unknown()) }),
  /** The prompt's tokens are out of this range. With `added`, less those of the request before. */
  z.object({
    is: z.literal('prompt-tokens'),
    min: z.number(),
    max: z.number().optional(),
    added: z.boolean().optional(),
  }),
  /** The likeliest tokens' probabilities, position by position, are nearer to `bad` than to `good`. */
  z.object({
    is: z.literal('probabilities'),
    good: z.array(z.array(z.number())),
    bad: z.array(z.array(z.number())),
  }),
])

export type Sign = z.infer<typeof signSchema>

/** Reads the status and the server's words from the client's message on a refusal. */
export function signOfRefusal(message: string): Sign | undefined {
  const [, status, words = ''] = /\(HTTP (\d+): (.*)\)/.exec(message) ?? []
  return status ? { is: 'refused', status: Number(status), words } : undefined
}

/** How a request of the evidence is sent and judged. By default it waits for all before it. */
export const stagingSchema = z.object({
  /** It starts while those before it are still in flight. */
  beside: z.boolean().optional(),
  /** Those that an agent adds. They go to curl, which would read a file for a name such as `@x`. */
  headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/)).optional(),
  /** A pause before it is sent. */
  delayMs: z.number().min(0).optional(),
  /** The client hangs up after so long. */
  abandonMs: z.number().positive().optional(),
  /** Any of these shows the bug. When no request has any, they follow from the case's cause. */
  signs: z.array(signSchema).optional(),
  /** What came of it in the run: its defect or error if it had one, and what the model said. */
  seen: z
    .object({ cause: z.string().optional(), calls: z.array(call), text: z.string() })
    .optional(),
})

export type Staging = z.infer<typeof stagingSchema>
