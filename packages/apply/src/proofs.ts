// What a callback's source proves about its calls. Anything in doubt proves nothing.
import { parseExpressionAt } from 'acorn';
import type { AnyNode, Function as FunctionNode, Options } from 'acorn';

/** The source was cut out of a module or a class, so what only those allow must pass. */
const PARSE_OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
};

/** These reach a parameter without naming it. */
const BACK_DOORS: readonly string[] = ['arguments', 'eval'];

function parseExpression(source: string): AnyNode | undefined {
  try {
    return parseExpressionAt(source, 0, PARSE_OPTIONS);
  } catch {
    return undefined;
  }
}

/** Undefined for a bound or native function, a proxy, a class, or syntax newer than the parser. */
function parseFunction(source: string): FunctionNode | undefined {
  const plain = parseExpression(`(${source})`);
  if (plain?.type === 'ArrowFunctionExpression' || plain?.type === 'FunctionExpression') return plain;
  const holder = parseExpression(`({${source}})`);
  const method = holder?.type === 'ObjectExpression' ? holder.properties[0] : undefined;
  return method?.type === 'Property' && method.value.type === 'FunctionExpression' ? method.value : undefined;
}

function staticKey(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === 'Literal') return key.regex ? undefined : String(key.value);
  if (key.type === 'TemplateLiteral' && key.expressions.length === 0) return key.quasis[0].value.cooked ?? undefined;
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

/** Adds the keys that a pattern takes. False if it can take others too. */
function addPatternKeys(pattern: AnyNode, keys: Set<string>): boolean {
  if (pattern.type !== 'ObjectPattern') return false;
  return pattern.properties.every((property) => {
    const key = property.type === 'Property' ? staticKey(property.key, property.computed) : undefined;
    return key !== undefined && keys.add(key);
  });
}

/** Fields whose member expression is written to, or is called and so gets the row as `this`. */
const NOT_A_READ: ReadonlySet<string> = /* @__PURE__ */ new Set([
  'CallExpression.callee',
  'TaggedTemplateExpression.tag',
  'AssignmentExpression.left',
  'AssignmentPattern.left',
  'UpdateExpression.argument',
  'ForInStatement.left',
  'ForOfStatement.left',
  'ArrayPattern.elements',
  'RestElement.argument',
  'ObjectPattern.properties',
]);

/**
 * Adds the keys that `node` reads from the variable `row`, and returns false at any other use of that name.
 * A declaration that shadows it is such a use, so scopes need no tracking.
 */
function addKeysRead(node: AnyNode, row: string | undefined, keys: Set<string>, isRead: boolean): boolean {
  const isRow = (other?: AnyNode | null): boolean => other?.type === 'Identifier' && other.name === row;
  const visit = (child: AnyNode, read: boolean = true): boolean => addKeysRead(child, row, keys, read);
  switch (node.type) {
    case 'Identifier':
      return !isRow(node) && !BACK_DOORS.includes(node.name);
    case 'WithStatement':
      return false;
    case 'ChainExpression':
      return visit(node.expression, isRead);
    case 'UnaryExpression':
      return visit(node.argument, node.operator !== 'delete');
    case 'Property':
      return (!node.computed || visit(node.key)) && visit(node.value, isRead);
    case 'VariableDeclarator':
      if (isRow(node.init)) return addPatternKeys(node.id, keys) && visit(node.id);
      break;
    case 'MemberExpression': {
      const key = staticKey(node.property, node.computed);
      if (!isRow(node.object))
        return key !== 'arguments' && visit(node.object) && (key !== undefined || visit(node.property));
      if (key !== undefined) keys.add(key);
      return isRead && key !== undefined;
    }
  }
  return Object.entries(node).every(([field, children]) =>
    [children as AnyNode | null]
      .flat()
      .every((child) => typeof child?.type !== 'string' || visit(child, !NOT_A_READ.has(`${node.type}.${field}`))),
  );
}

function findKeysRead(parsed: FunctionNode): ReadonlySet<string> | undefined {
  const keys = new Set<string>();
  const first = parsed.params.at(0);
  const row = first?.type === 'Identifier' ? first.name : undefined;
  if (first && row === undefined && !addPatternKeys(first, keys)) return undefined;
  const parts = [...parsed.params.slice(row === undefined ? 0 : 1), parsed.body];
  return parts.every((part) => addKeysRead(part, row, keys, true)) ? keys : undefined;
}

function findKeysReturned({ body, async, generator }: FunctionNode, source: string): readonly string[] | undefined {
  const last = body.type === 'BlockStatement' ? body.body.at(-1) : undefined;
  const isOnlyReturn = last?.type === 'ReturnStatement' && source.indexOf('return') === source.lastIndexOf('return');
  const result = isOnlyReturn ? last.argument : body;
  if (async || generator || result?.type !== 'ObjectExpression') return undefined;
  const keys = result.properties.map((property) =>
    property.type === 'Property' && property.kind === 'init' ? staticKey(property.key, property.computed) : undefined,
  );
  if (keys.includes(undefined) || keys.includes('__proto__')) return undefined;
  // An object lists each key once, and those that are indices first.
  return Object.keys(Object.fromEntries(keys.map((key) => [key, null])));
}

export interface Proofs {
  /** The only keys of its first argument that the function can see. */
  readonly keysRead?: ReadonlySet<string>;
  /** The keys of the object literal that it always returns. */
  readonly keysReturned?: readonly string[];
}

export function findProofs(source: string): Proofs {
  const parsed = parseFunction(source);
  return parsed ? { keysRead: findKeysRead(parsed), keysReturned: findKeysReturned(parsed, source) } : {};
}
