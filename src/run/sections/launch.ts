import { z } from 'zod'

/** How the server was started, from a recipe or a launch command. */
export const launchSchema = z.object({
  /** Rendered on one line, without secrets. `null` for a recipe that has no command. */
  command: z.string().nullable(),
  /** `null` when the server was already running. */
  loadTimeMs: z.number().nullable(),
  recipe: z
    .object({
      /** The image that the recipe names. */
      container: z.string().nullable(),
      /** Its own command, when the server was launched by another. */
      command: z.string().optional(),
      /** Without secrets. */
      env: z.record(z.string(), z.string()),
    })
    .optional(),
})
