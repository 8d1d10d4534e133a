// Fails if a script uses a name that it declares nowhere. Scopes are ignored. The parser is the one inside Node.
const acorn = require('internal/deps/acorn/acorn/dist/acorn');

const BROWSER = `window self top parent frames document location history screen localStorage sessionStorage indexedDB
  innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY pageXOffset pageYOffset visualViewport
  alert confirm prompt open close focus blur scroll scrollTo scrollBy getComputedStyle getSelection matchMedia event
  addEventListener removeEventListener dispatchEvent postMessage requestAnimationFrame cancelAnimationFrame arguments
  requestIdleCallback cancelIdleCallback createImageBitmap customElements speechSynthesis SpeechSynthesisUtterance
  Image ImageData ImageBitmap Audio webkitAudioContext OfflineAudioContext Path2D OffscreenCanvas FontFace CSS Option
  Node NodeList Element Document DocumentFragment Text Touch Worker XMLHttpRequest XMLSerializer FileReader`.split(/\s+/);
const FAMILIES = /^(HTML|SVG|WebGL|Canvas|DOM|Audio|Media)[A-Z0-9]|.(Event|Observer|Node)$/;
const NODE_ONLY = ['process', 'global', 'Buffer', 'setImmediate', 'clearImmediate'];

const known = new Set([...BROWSER, ...Object.getOwnPropertyNames(globalThis).filter((n) => !NODE_ONLY.includes(n))]);
const used = new Map();

function declare(target) {
  if (!target) return;
  if (target.type === 'Identifier') known.add(target.name);
  for (const part of target.properties ?? target.elements ?? []) declare(part);
  declare({ Property: target.value, AssignmentPattern: target.left, RestElement: target.argument }[target.type]);
}

function visit(node) {
  if (node.type === 'Identifier' && !used.has(node.name)) used.set(node.name, node.loc.start.line);
  if (node.type === 'MetaProperty') return;
  if (node.type === 'UnaryExpression' && node.operator === 'typeof' && node.argument.type === 'Identifier') return;
  if (node.type === 'AssignmentExpression' && node.left.object?.name === 'window') {
    known.add(node.left.computed ? node.left.property.value : node.left.property.name);
  }
  [node.id, node.param, ...(node.params ?? [])].forEach(declare);
  for (const [field, value] of Object.entries(node)) {
    if (field === 'label' || (['key', 'property'].includes(field) && !node.computed)) continue;
    for (const child of [value].flat()) if (typeof child?.type === 'string') visit(child);
  }
}

visit(acorn.parse(require('fs').readFileSync(process.argv[2], 'utf8'), { ecmaVersion: 2022, locations: true }));
const missing = [...used].filter(([name]) => !known.has(name) && !FAMILIES.test(name));
if (missing.length) {
  console.error(`ReferenceError: ${missing.map(([name, line]) => `${name} (line ${line})`).join(', ')}`);
  process.exitCode = 1;
}
