import { z } from 'zod'
import { ERROR_CAUSES } from '../../causes.ts'

/** A request that may have brought the server down. */
const suspectSchema = z.object({
  case: z.string(),
  /** It had its reply before the server stopped answering. Otherwise it was in flight. */
  answered: z.boolean(),
  /** A digest of its body, by which two outages are found to share a request. */
  key: z.string(),
  /** The few fields or schema keywords that it was the run's first request to use. */
  firsts: z.array(z.string()).optional(),
  /** The path of the exact request within the run's folder. */
  requests: z.string().optional(),
})

/** A time when the server stopped answering even the plainest request. */
export const outageSchema = z.object({
  cause: z.enum(ERROR_CAUSES),
  /** What came of that plainest request. */
  message: z.string(),
  /** Those in flight come first. */
  suspects: z.array(suspectSchema),
  /** Set when an earlier outage followed the same requests: their cases, and the path of a repro. */
  crash: z.object({ cases: z.array(z.string()), requests: z.string().optional() }).optional(),
  /** Its suspects have been sent again, and the server lived. */
  cleared: z.boolean().optional(),
})

export type Outage = z.infer<typeof outageSchema>
export type Suspect = z.infer<typeof suspectSchema>
