// SEAM: wired in already. Its owner replaces this file.
import { z } from 'zod'

/** How the server was started, from a recipe or a launch command. */
export const launchSchema = z.object({
  /** Rendered, without secrets. */
  command: z.string().nullable(),
  /** `null` when the server was already running. */
  loadTimeMs: z.number().nullable(),
})
