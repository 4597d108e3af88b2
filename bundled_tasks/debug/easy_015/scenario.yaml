format: 2
slug: debug/easy_015
kind: debug
name: Convert names to snake case
description: '`to_snake_case` must convert a camelCase or PascalCase identifier to snake_case. Make it meet the whole contract in its docstring.'
difficulty: easy
split: eval
max_steps: 5
function: to_snake_case
cases:
  - {args: [createdAt], expected: created_at}
  - {args: [parseXMLFile], expected: parse_xml_file}
  - {args: [already_snake], expected: already_snake}
