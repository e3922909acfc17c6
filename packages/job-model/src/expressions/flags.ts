import { data, Evaluator } from '@actions/expressions';
import { Binary, type Expr, FunctionCall, Literal } from '@actions/expressions/ast';
import type { Token } from '@actions/expressions/lexer';

/** A boolean input of a file written for workflow-mcp, where inputs were text. */
export class Flag extends data.BooleanData {}

/** A flag is a boolean, except beside text: `inputs.deploy` and `inputs.deploy == 'true'` mean the same. */
export class FlagEvaluator extends Evaluator {
  override visitBinary({ left, operator, right }: Binary): data.ExpressionData {
    const values = [left.accept(this), right.accept(this)];
    const besideText = values.some((value) => value instanceof data.StringData);
    const [first = left, second = right] = values.map((value) => literalOf(value, besideText, operator));
    return super.visitBinary(new Binary(first, operator, second));
  }

  override visitFunctionCall(call: FunctionCall): data.ExpressionData {
    const { functionName, args } = call;
    if (functionName.lexeme.toLowerCase() !== 'contains') return super.visitFunctionCall(call);
    const values = args.map((argument) => literalOf(argument.accept(this), true, functionName));
    return super.visitFunctionCall(new FunctionCall(functionName, values));
  }
}

function literalOf(value: data.ExpressionData, asText: boolean, token: Token): Expr {
  return new Literal(
    asText && value instanceof Flag ? new data.StringData(value.coerceString()) : value,
    token,
  );
}
