// A choice that depends on the data is mispredicted so often that it takes most of a row's time. A function that is
// only a formula of its numbers can have no effect, so it is rewritten to work out both sides and pick one by index.
import type { AnyNode, Function as FunctionNode } from 'acorn';
import type { LoopParts } from './block-loop.ts';
import { staticKey } from './proofs.ts';

/** The source of a column's number in this row, or with no name of the value itself. Undefined if it is no number. */
export type NumberSource = (name?: string) => string | undefined;

export type Formula = Omit<LoopParts, 'setUp'>;

/** In a larger formula, the sides that are not taken would cost more than they save. */
const MOST_STEPS = 48;

const ARITHMETIC: readonly string[] = ['+', '-', '*', '/', '&', '|', '^', '<<', '>>', '>>>'];
const ORDER: readonly string[] = ['<', '<=', '>', '>='];
const EQUALITY: Readonly<Record<string, string>> = { '===': '', '==': '', '!==': ' ^ 1', '!=': ' ^ 1' };

const onlyStatement = (node: AnyNode): AnyNode =>
  node.type === 'BlockStatement' && node.body.length === 1 ? node.body[0] : node;

/** The expression that statements return, if they are only `if` and `return`. */
function returnedBy([first, ...rest]: readonly AnyNode[]): AnyNode | undefined {
  if (first?.type === 'ReturnStatement') return (rest.length === 0 && first.argument) || undefined;
  if (first?.type !== 'IfStatement') return undefined;
  const consequent = returnedBy([onlyStatement(first.consequent)]);
  const alternate = returnedBy(first.alternate ? [onlyStatement(first.alternate), ...rest] : rest);
  return (
    consequent && alternate && ({ type: 'ConditionalExpression', test: first.test, consequent, alternate } as AnyNode)
  );
}

const isCondition = (node: AnyNode): boolean =>
  (node.type === 'BinaryExpression' && (ORDER.includes(node.operator) || node.operator in EQUALITY)) ||
  (node.type === 'UnaryExpression' && node.operator === '!') ||
  (node.type === 'LogicalExpression' && isCondition(node.left) && isCondition(node.right));

/** The source of the number that a node reads from the parameter, if that is what it does. */
type Reader = (node: AnyNode) => string | undefined;

/** Each method returns the name or source of a node's value, and clears `isFormula` at anything it does not know. */
class Rewriter {
  isFormula = true;
  readonly steps: string[] = [];
  choices = 0;
  private readonly read: Reader;

  constructor(read: Reader) {
    this.read = read;
  }

  /** With `isResult`, `null` is allowed, as the gap that it will become. */
  number(node: AnyNode, isResult: boolean = false): string {
    if (node.type === 'Literal' && typeof node.value === 'number') return String(node.value);
    if (node.type === 'Literal' && node.raw === 'null' && isResult) return 'NaN';
    if (node.type === 'UnaryExpression' && node.operator === '-') return this.step(`-${this.number(node.argument)}`);
    // A remainder can be slow, so it is not worked out in vain.
    if (
      node.type === 'BinaryExpression' &&
      (ARITHMETIC.includes(node.operator) || (node.operator === '%' && this.choices === 0))
    ) {
      return this.step(`${this.number(node.left)} ${node.operator} ${this.number(node.right)}`);
    }
    if (node.type === 'ConditionalExpression') {
      const test = this.truth(node.test);
      const slot = 2 * this.choices++;
      const sides = [node.alternate, node.consequent].map((side) => this.number(side, isResult));
      return this.step(`(sides[${slot}] = ${sides[0]}, sides[${slot + 1}] = ${sides[1]}, sides[${slot} + ${test}])`);
    }
    const cell = this.read(node);
    this.isFormula &&= cell !== undefined;
    return this.step(cell ?? '');
  }

  /** 1 if the node is truthy, else 0. V8 compiles `<` and its kin with no branch, but not `===` of doubles. */
  truth(node: AnyNode): string {
    if (node.type === 'UnaryExpression' && node.operator === '!') return this.step(`${this.truth(node.argument)} ^ 1`);
    if (node.type === 'LogicalExpression' && node.operator !== '??') {
      const both = this.step(`${this.truth(node.left)} ${node.operator[0]} ${this.truth(node.right)}`);
      this.choices++;
      return both;
    }
    if (node.type === 'BinaryExpression' && isCondition(node)) {
      const [left, right] = [this.number(node.left), this.number(node.right)];
      if (ORDER.includes(node.operator)) return this.step(`+(${left} ${node.operator} ${right})`);
      return this.step(`(+(${left} <= ${right}) & +(${left} >= ${right}))${EQUALITY[node.operator]}`);
    }
    return this.step(`+!!${this.number(node)}`);
  }

  private step(expression: string): string {
    const name = `step${this.steps.length}`;
    this.steps.push(`const ${name} = ${expression};`);
    return name;
  }
}

/** Undefined for a parameter that does more than name the value, the row or some of its numbers. */
function parameterReader(parameter: AnyNode, numberOf: NumberSource): Reader | undefined {
  if (parameter.type === 'Identifier') {
    const isParameter = (node: AnyNode): boolean => node.type === 'Identifier' && node.name === parameter.name;
    return (node) => {
      if (node.type !== 'MemberExpression') return isParameter(node) ? numberOf() : undefined;
      const key = staticKey(node.property, node.computed);
      return isParameter(node.object) && key !== undefined ? numberOf(key) : undefined;
    };
  }
  if (parameter.type !== 'ObjectPattern') return undefined;
  const cells = new Map<string, string>();
  for (const property of parameter.properties) {
    if (property.type !== 'Property' || property.value.type !== 'Identifier') return undefined;
    const key = staticKey(property.key, property.computed);
    const cell = key === undefined ? undefined : numberOf(key);
    if (cell === undefined) return undefined;
    cells.set(property.value.name, cell);
  }
  return (node) => (node.type === 'Identifier' ? cells.get(node.name) : undefined);
}

/** Undefined unless the function makes a choice, and uses nothing but operators, literals and its own numbers. */
export function branchFreeFormula(parsed: FunctionNode, numberOf: NumberSource): Formula | undefined {
  const { body, params } = parsed;
  const returned = body.type === 'BlockStatement' ? returnedBy(body.body) : body;
  if (!returned || params.length !== 1 || parsed.async || parsed.generator) return undefined;
  const reads = parameterReader(params[0], numberOf);
  if (!reads) return undefined;
  const rewriter = new Rewriter(reads);
  const result = isCondition(returned) ? `${rewriter.truth(returned)} > 0` : rewriter.number(returned, true);
  const { isFormula, choices, steps } = rewriter;
  if (!isFormula || choices === 0 || steps.length > MOST_STEPS) return undefined;
  return { constants: { sides: new Float64Array(2 * MOST_STEPS) }, statements: steps.join(''), expressions: [result] };
}
