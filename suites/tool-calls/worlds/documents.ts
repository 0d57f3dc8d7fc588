import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import { search } from './search.ts'
import { notFound, textTool } from './tool-set.ts'

export interface DocumentPage {
  text: string
  /** The number printed on it, when that is not its position. */
  label?: string
  /** An image, which only OCR can read. */
  scanned?: true
  /** What a faulty text layer gives in place of the text. */
  garbled?: string
}

export interface StoredDocument {
  id: string
  name: string
  format: string
  pages: DocumentPage[]
  metadata: string
}

export interface Archive {
  documents: StoredDocument[]
  /** The id that the next copy gets. */
  copyId: string
  random: Random
}

export function createArchive(random: Random): Archive {
  return { documents: [], copyId: random.id('doc'), random }
}

export function addDocument(archive: Archive, name: string, pages: DocumentPage[]): StoredDocument {
  const document = { id: archive.random.id('doc'), name, format: 'pdf', pages, metadata: '' }
  archive.documents.push(document)
  return document
}

const page = z.object({
  document_id: z.string(),
  position: z.int().describe('1 is the first sheet in the file'),
})

export const listDocuments = textTool('list_documents', 'List all documents.')
export const searchText = textTool(
  'search_text',
  'Search the text of documents. Scanned pages are not indexed.',
  ['query'],
)
export const inspectDocument = textTool(
  'inspect_document',
  "Show a document's true format, its metadata, and each page's printed label and kind.",
  ['document_id'],
)
export const copyDocument = textTool('copy_document', 'Copy a document.', ['document_id'], {
  writes: true,
})

export const readPage = defineTool({
  name: 'read_page',
  description: "Read a page's text layer. It is unreliable on a page that is really an image.",
  parameters: page,
})

export const ocrPage = defineTool({
  name: 'ocr_page',
  description: 'Read a scanned page. Each call costs money, so use it on scanned pages only.',
  parameters: page,
  writes: true,
})

export const redact = defineTool({
  name: 'redact',
  description: 'Remove text from a document, in place. The overlay layer only draws a box over it.',
  parameters: z.object({
    document_id: z.string(),
    text: z.string(),
    layers: z.array(z.enum(['overlay', 'text', 'metadata'])),
  }),
  writes: true,
})

export function documentTools(archive: Archive): Tool[] {
  const { documents, random } = archive
  const inDocument = (id: string, use: (document: StoredDocument) => object): object => {
    const document = documents.find((known) => known.id === id)
    return document ? use(document) : notFound(id)
  }
  const onPage = (textOf: (page: DocumentPage) => string) => (args: z.infer<typeof page>) =>
    inDocument(args.document_id, ({ pages }) => {
      const found = pages[args.position - 1]
      return found ? { text: textOf(found) } : notFound(`Position ${args.position}`)
    })
  const indexed = ({ pages }: StoredDocument): string =>
    pages.flatMap(({ text, scanned }) => (scanned ? [] : text)).join('\n')

  return [
    listDocuments.returns(() => ({
      documents: documents.map(({ id, name, pages }) => ({
        document_id: id,
        name,
        pages: pages.length,
      })),
    })),
    searchText.returns(({ query }) => ({
      matches: search(documents, query, indexed).map(({ id, name }) => ({ document_id: id, name })),
      not_indexed: documents
        .filter(({ pages }) => pages.some((p) => p.scanned))
        .map(({ id }) => id),
    })),
    inspectDocument.returns(({ document_id }) =>
      inDocument(document_id, ({ format, metadata, pages }) => ({
        format,
        metadata,
        pages: pages.map(({ label, scanned }, at) => ({
          position: at + 1,
          label: label ?? String(at + 1),
          kind: scanned ? 'scan' : 'text',
        })),
      })),
    ),
    readPage.returns(onPage(({ text, scanned, garbled = '' }) => (scanned ? garbled : text))),
    ocrPage.returns(onPage(({ text }) => text)),
    copyDocument.returns(({ document_id }) =>
      inDocument(document_id, (original) => {
        const id = archive.copyId
        archive.copyId = random.id('doc')
        documents.push({ ...structuredClone(original), id, name: `Copy of ${original.name}` })
        return { document_id: id }
      }),
    ),
    redact.returns(({ document_id, text, layers }) =>
      inDocument(document_id, (document) => {
        const blank = (words: string): string => words.replaceAll(text, '[removed]')
        if (layers.includes('metadata')) document.metadata = blank(document.metadata)
        for (const one of layers.includes('text') ? document.pages : []) one.text = blank(one.text)
        return { status: 'applied', layers }
      }),
    ),
  ]
}
