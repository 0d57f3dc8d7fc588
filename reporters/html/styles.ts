const LIGHT = `color-scheme: light;
  --page: #f5f6f8; --card: #fff; --soft: #f0f2f5; --line: #d9dde3; --text: #1b2027; --muted: #59626e;
  --link: #0b5cc4; --pass: #16702f; --partial: #855d00; --fail: #bd1f2c; --error: #7a3bc8;
  --s0: #0b5cc4; --s1: #d1620a; --s2: #0d8a75; --s3: #b5369a;
  --s4: #7d7400; --s5: #6b55d6; --s6: #1591bd; --s7: #8a5a44;`

const DARK = `color-scheme: dark;
  --page: #0f1217; --card: #181c23; --soft: #21262f; --line: #333a45; --text: #e4e8ee; --muted: #9ca6b3;
  --link: #79b4ff; --pass: #62d07c; --partial: #e6b93f; --fail: #ff9089; --error: #cba4ff;
  --s0: #79b4ff; --s1: #ffa55c; --s2: #46cfb4; --s3: #f287d9;
  --s4: #cfc65a; --s5: #a99bff; --s6: #5fd3f5; --s7: #cfa08a;`

export const STYLES = `
:root { ${LIGHT} --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { ${DARK} } }
:root[data-theme=dark] { ${DARK} }
${['pass', 'partial', 'fail', 'error'].map((tone) => `.${tone} { --tone: var(--${tone}) }`).join('\n')}
.skipped { --tone: var(--muted) }
${[0, 1, 2, 3, 4, 5, 6, 7].map((at) => `.s${at} { color: var(--s${at}) }`).join('\n')}

* { box-sizing: border-box }
[hidden] { display: none !important }
html { scroll-padding-top: 4rem }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
h1 { margin: 0; font-size: 1.75rem; line-height: 1.25; color: var(--tone, inherit) }
h2 { margin: 0 0 .75rem; font-size: 1.2rem }
h3 { margin: 1.25rem 0 .4rem; font-size: 1rem; color: var(--tone, inherit) }
h3 a { color: inherit }
.note:has(+ .command) { margin: .4rem 0 -.35rem }
h2 + h3 { margin-top: 0 }
p, ul { margin: .3rem 0 }
ul { padding-left: 1.25rem }
a { color: var(--link) }
small, .note { color: var(--muted); font-size: .875rem; font-weight: 400 }
pre { margin: 0; font: .8125rem/1.45 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere }
.command { margin: .5rem 0; padding: .5rem .75rem; border-radius: 6px; background: var(--soft) }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px }
button, input, select { padding: .3rem .6rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; max-width: 100% }

header, section { padding: 1.25rem 1.5rem; border: 1px solid var(--line); border-radius: 10px;
  background: var(--card) }
section { display: flex; flex-wrap: wrap; align-items: start; gap: 0 2.5rem; margin-bottom: 1rem }
section > * { flex: 0 0 100%; min-width: 0 }
section > .scroll:has(+ figure) { flex: 0 1 auto }
section > .scroll + figure { flex: 1 1 26rem }
.verdict { border-top: 5px solid var(--tone, var(--link)) }
.verdict > :not(h1) { --tone: initial }
.simulated { padding: .4rem .75rem; border-radius: 6px; font-weight: 600;
  background: color-mix(in srgb, var(--partial) 16%, var(--card)) }
nav { position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; align-items: center;
  gap: .25rem 1.1rem; padding: .7rem .5rem; background: var(--page); font-size: .9rem }
nav a { text-decoration: none }
nav button { margin-left: auto; cursor: pointer }

.scroll { overflow-x: auto; margin: .5rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .75rem; border-bottom: 1px solid var(--line); font-weight: 400;
  vertical-align: baseline; color: var(--tone, inherit) }
tbody tr:last-child > * { border-bottom: 0 }
tr > :first-child { padding-left: 0 }
thead th { color: var(--muted); font-size: .8125rem; font-weight: 600; vertical-align: bottom }
.left { text-align: left }
td.long { min-width: 14rem; white-space: pre-line; overflow-wrap: anywhere }
.right { text-align: right }
td:not(.long), tbody th { white-space: nowrap }
td small { color: var(--tone, var(--muted)) }
.strong { font-weight: 650 }
table tr > th.indent:first-child { padding-left: 1.4rem }
.bar { display: inline-block; width: clamp(4rem, 22vw, 16rem); height: .6rem; border-radius: 3px;
  background: var(--soft); overflow: hidden }
.scroll:has(+ figure) .bar { width: 4.5rem }
.bar i { display: block; height: 100%; background: var(--tone, var(--s0)) }
.figure { display: inline-block; min-width: 3.1rem; margin-left: .5rem }
.figures td { padding-right: 1.5rem }
.figures small { margin-left: .5rem }
.figures td > span { display: inline-block; min-width: 2.9em; text-align: right }
.figures thead th { min-width: 4.9em; padding-left: 1.1rem }
.figures tr:has(> th.strong) > * { background: var(--soft) }
.figures tr > :first-child { padding-left: .5rem }
.heat { border-collapse: separate; border-spacing: 2px; font-size: .8125rem }
.heat th, .heat td { padding: .2rem .4rem; border: 0 }
.heat .right { min-width: 2.6rem; text-align: center }
.heat tbody th { position: sticky; left: 0; background: var(--card) }
.heat td:is(.pass, .partial, .fail, .error, .skipped) { border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 14%, var(--card)) }
.heat td:is(.fail, .error) { background: var(--tone); color: var(--card); font-weight: 700 }
.heat a { display: block; margin: -.2rem -.4rem; padding: .2rem .4rem; color: inherit;
  text-decoration: none }

figure { margin: .75rem 0 }
figcaption { color: var(--muted); font-size: .875rem }
svg { display: block; width: 100%; max-width: 46rem }
svg text { fill: var(--muted); font-size: 13px }
.shaded { fill: var(--fail); opacity: .12 }
.grid { stroke: var(--line) }
.series path { fill: none; stroke: currentColor; stroke-width: 1.5 }
.series.s0 path { stroke-width: 3 }
.series circle { fill: currentColor }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: 0; list-style: none; font-size: .875rem }
.legend li::before { content: '● ' }
.legend span { color: var(--text) }
.intervals { min-width: 40rem; font-size: .875rem; font-variant-numeric: tabular-nums }
.group { display: grid; grid-template-columns: 11rem 1fr; padding: .25rem 0 }
.group + .group { border-top: 1px solid var(--line) }
.group .label { font-weight: 600 }
.mark { display: grid; grid-template-columns: minmax(6rem, 13rem) minmax(9rem, 1fr) 8rem; gap: 1.25rem }
.mark > :last-child:not(.axis) { color: var(--tone, inherit) }
.track, .axis { position: relative; min-height: 1.4rem }
.track { background: linear-gradient(var(--muted), var(--muted)) center / 1px 100% no-repeat }
.track i, .track b { position: absolute; top: 50%; background: currentColor }
.track i { height: 2px; margin-top: -1px }
.track b { width: 10px; height: 10px; margin: -5px; border-radius: 50% }
.axis span { position: absolute; transform: translateX(-50%); color: var(--muted) }

#filters { display: flex; flex-wrap: wrap; align-items: end; gap: .5rem .75rem; margin-bottom: .75rem }
#filters label { display: grid; color: var(--muted); font-size: .8125rem }
#filters label > * { max-width: 16rem; color: var(--text); font-size: .9375rem }
#filters output { margin-left: auto }
.case { border-top: 1px solid var(--line) }
.case > summary { padding: .4rem .25rem; cursor: pointer }
.case > summary:hover { background: var(--soft) }
.case > div { padding: 0 0 1rem 1.25rem }
.case code { font: .875rem var(--mono) }
.badge { display: inline-block; min-width: 4.2rem; padding: 0 .45rem; border-radius: 4px;
  color: var(--tone, var(--muted)); font-size: .8125rem; font-weight: 600; text-align: center;
  background: color-mix(in srgb, var(--tone, var(--muted)) 12%, var(--card)) }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1rem }
.sides > div { display: grid; grid-row: span 2; grid-template-rows: subgrid; row-gap: 0; min-width: 0 }
.sides h3 { margin-top: .5rem }
.why { margin: .4rem 0; white-space: pre-wrap; overflow-wrap: anywhere }
.turn { margin-top: .4rem; padding: .35rem .6rem; border-radius: 6px; border: 1px solid var(--line) }
.turn.assistant, .turn.call { background: var(--soft) }
.turn.differs { border-color: var(--partial); box-shadow: 0 0 0 1px var(--partial) }
.turn > b, .turn > summary { color: var(--muted); font-size: .75rem; font-weight: 600 }
@media (max-width: 40rem) { header, section { padding: 1rem .75rem } nav { position: static } }
@media print { nav, #filters { display: none } }
`
