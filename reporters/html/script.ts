/** Runs in the browser. The page is whole without it, and this adds the filters and the theme. */
export const SCRIPT = `
const root = document.documentElement
const theme = document.getElementById('theme')
theme.hidden = false
theme.addEventListener('click', () => {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  root.dataset.theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark'
})

const form = document.getElementById('filters')
if (form) {
  const cases = [...document.querySelectorAll('details.case')]
  const texts = new Map()
  const textOf = (element) => {
    if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase())
    return texts.get(element)
  }
  const filter = () => {
    const words = form.elements.search.value.toLowerCase().split(/\\s+/).filter(Boolean)
    const chosen = [...form.querySelectorAll('select')].filter((select) => select.value)
    for (const element of cases) {
      const tags = element.dataset.tags.split(' ')
      element.hidden = !(
        chosen.every((select) => tags.includes(select.value)) &&
        words.every((word) => textOf(element).includes(word))
      )
    }
    const shown = cases.filter((element) => !element.hidden).length
    form.elements.count.value = shown + ' of ' + cases.length + ' shown'
  }
  const reveal = (hash) => {
    const element = document.getElementById(hash.slice(1))
    if (!element?.matches('details.case')) return
    if (element.hidden) {
      form.reset()
      filter()
    }
    element.open = true
    element.scrollIntoView()
    element.firstElementChild.focus()
  }

  form.hidden = false
  form.addEventListener('input', filter)
  form.addEventListener('submit', (event) => event.preventDefault())
  addEventListener('hashchange', () => reveal(location.hash))
  addEventListener('click', ({ target }) => {
    // A link to the address that the page is at already changes no hash.
    if (target.closest('a')?.hash === location.hash) setTimeout(reveal, 0, location.hash)
  })
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target.matches('input, select')) return
    event.preventDefault()
    form.elements.search.focus()
  })
  filter()
  reveal(location.hash)
}
`
