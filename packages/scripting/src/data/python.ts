import { type DataSpan, replaceData } from '@terminator-kit/core';

/** Python parses the code with a mark in the place of each piece of data, and the values go into the tree. */
export const PYTHON_FILL = String.raw`
def parse_with(values, code, filename):
    def put_in(text):
        return re.sub(r'_placeholder_(\d+)_', lambda mark: values[int(mark[1])][0], text)

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node):
            mark = re.fullmatch(r'_placeholder_(\d+)_', node.id)
            if not mark:
                return node
            literal = ast.parse(repr(values[int(mark[1])][1]), mode='eval').body
            for part in ast.walk(literal):
                ast.copy_location(part, node)
            return literal

        def visit_Constant(self, node):
            if isinstance(node.value, str):
                node.value = put_in(node.value)
            elif isinstance(node.value, bytes):
                node.value = put_in(node.value.decode('utf-8', 'surrogateescape')).encode('utf-8', 'surrogateescape')
            return node

    tree = ast.parse(code, filename)
    return Fill().visit(tree) if values else tree
`;

export function markPython(
  code: string,
  data: readonly DataSpan[],
): { code: string; values: [string, unknown][] } {
  return {
    code: replaceData(code, data, ({ index }) => `_placeholder_${index}_`),
    values: data.map(([start, end, value]) => [code.slice(start, end), value]),
  };
}
