// Reads a page on standard input, and lists every small edit of its scripts. The parser is the one inside Node.
const acorn = require('internal/deps/acorn/acorn/dist/acorn');

const OPERATORS = {
  '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'], '**': ['*'], '&&': ['||'], '||': ['&&'], '??': ['&&'],
  '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'], '===': ['!=='], '!==': ['==='], '==': ['!='], '!=': ['=='],
  '+=': ['-='], '-=': ['+='], '*=': ['/='], '/=': ['*='], '++': ['--'], '--': ['++'],
};
const METHODS = {
  min: 'max', max: 'min', floor: 'ceil', ceil: 'floor', round: 'floor', trunc: 'round', every: 'some', some: 'every',
  push: 'unshift', unshift: 'push', pop: 'shift', shift: 'pop',
};

// Each is [start, end, replacement].
function* editsOf(node, parent, code) {
  const whole = (text, part = node) => [part.start, part.end, text];
  if (node.type !== 'UnaryExpression' && node.operator in OPERATORS) {
    const at = code.indexOf(node.operator, node.prefix ? node.start : (node.left ?? node.argument).end);
    for (const other of OPERATORS[node.operator]) yield [at, at + node.operator.length, other];
  }
  if (node.type === 'UnaryExpression' && '!-'.includes(node.operator)) yield [node.start, node.start + 1, ' '];
  if (node.type === 'Literal' && parent.key !== node) {
    if (typeof node.value === 'number') yield whole(String(Number.isInteger(node.value) ? node.value + 1 : node.value * 2));
    if (typeof node.value === 'boolean') yield whole(String(!node.value));
    if (typeof node.value === 'string' && node.value) yield whole("''");
  }
  if (['IfStatement', 'ConditionalExpression'].includes(node.type)) yield* [whole('true', node.test), whole('false', node.test)];
  if (node.type === 'LogicalExpression') yield* [[node.start, node.end, `(${code.slice(node.left.start, node.left.end)})`], [node.start, node.end, `(${code.slice(node.right.start, node.right.end)})`]];
  if (node.type === 'ExpressionStatement' && !node.directive) yield whole(';');
  if (node.type === 'CallExpression' && Object.hasOwn(METHODS, node.callee.property?.name)) yield whole(METHODS[node.callee.property.name], node.callee.property);
  for (const child of Object.values(node).flat()) if (typeof child?.type === 'string') yield* editsOf(child, node, code);
}

const html = require('fs').readFileSync(0, 'utf8');
const edits = [];
for (const { 1: attributes, 2: code, indices } of html.matchAll(/<script\b([^>]*)>(.*?)<\/script/dgis)) {
  const type = /\btype\s*=\s*["']?([^"'\s]+)/i.exec(attributes)?.[1].toLowerCase() ?? 'javascript';
  if (!/^module$|(java|ecma)script$/.test(type)) continue;
  const tree = acorn.parse(code, { ecmaVersion: 'latest', sourceType: type === 'module' ? 'module' : 'script' });
  const offset = indices[2][0];
  for (const [start, end, text] of editsOf(tree, null, code)) edits.push([offset + start, offset + end, text]);
}
process.stdout.write(JSON.stringify(edits));
