import { z } from 'zod'
import { defineTool } from '../../../src/index.ts'
import { holds } from '../checks.ts'

export const LANGUAGES = { de: 'German', es: 'Spanish', fr: 'French', it: 'Italian' } as const
export type Language = keyof typeof LANGUAGES
export type Phrase = Record<Language | 'en', string>

/** Without end marks, so that a quotation with or without one still holds the phrase. */
export const PHRASES: Phrase[] = [
  {
    en: 'The parcel arrives tomorrow',
    de: 'Das Paket kommt morgen an',
    es: 'El paquete llega mañana',
    fr: 'Le colis arrive demain',
    it: 'Il pacco arriva domani',
  },
  {
    en: 'The kitchen is closed today',
    de: 'Die Küche ist heute geschlossen',
    es: 'La cocina está cerrada hoy',
    fr: 'La cuisine est fermée ce jour',
    it: 'La cucina è chiusa oggi',
  },
  {
    en: 'Your room is ready',
    de: 'Ihr Zimmer ist bereit',
    es: 'Su habitación está lista',
    fr: 'Votre chambre est prête',
    it: 'La sua camera è pronta',
  },
  {
    en: 'Please keep the door shut',
    de: 'Bitte halten Sie die Tür geschlossen',
    es: 'Por favor mantenga la puerta cerrada',
    fr: 'Veuillez garder la porte fermée',
    it: 'Si prega di tenere la porta chiusa',
  },
]

export const translateText = defineTool({
  name: 'translate_text',
  description: 'Translate English text into one language.',
  parameters: z.object({ text: z.string(), target_language: z.enum(['de', 'es', 'fr', 'it']) }),
}).returns(({ text, target_language }) => {
  const phrase = PHRASES.find(({ en }) => holds(text, en))
  return phrase
    ? { translation: `${phrase[target_language]}.`, target_language, engine: 'nmt-general' }
    : { error: 'The text could not be translated.' }
})
