// SEAM: wired in already. Its owner replaces this file.
import type { Settings } from '../schema.ts'

/** Fills what the settings leave unset from their recipe, if they name one. It never runs it. */
export function applyRecipe(settings: Settings, _root: string): Settings {
  return settings
}
