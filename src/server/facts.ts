import { z } from 'zod'

const text = z.string().nullable()
const count = z.number().nullable()

/** What served a run. `null` is unknown. */
export const serverSchema = z.object({
  engine: text,
  version: text,
  model: text,
  modelSource: text,
  /** The window that sizes prompts: the setting if there is one, else the server's figure. */
  contextSize: count,
  /** The window by the server's own account. */
  reportedContextSize: count,
  fingerprint: text,
  url: text,
  /** How requests were changed so that the server would take them. */
  adaptations: z.array(z.string()).optional(),
})

export const UNKNOWN_SERVER: z.infer<typeof serverSchema> = {
  engine: null,
  version: null,
  model: null,
  modelSource: null,
  contextSize: null,
  reportedContextSize: null,
  fingerprint: null,
  url: null,
}
