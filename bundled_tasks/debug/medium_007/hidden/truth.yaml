cases:
  - {args: [{a: 1}, [1, null]], expected: [1, null]}
  - {args: [[1], {a: 0}], expected: {a: 0}}
  - {args: [{a: null}, {}], expected: {a: null}}
  - {args: [{a: 1}, null], expected: null}
  - {args: [{}, {a: {b: null}}], expected: {a: {}}}
  - {args: [{port: [1, 2]}, {log: null}], expected: {port: [1, 2]}}
  - {args: [{port: {log: false, db: [1, 2]}, log: {port: 1, db: false}}, {db: null}], expected: {port: {log: false, db: [1, 2]}, log: {port: 1, db: false}}}
  - {args: [{log: {log: false, db: false}}, {log: 9, db: {log: 'on', db: null}}], expected: {log: 9, db: {log: 'on'}}}
  - {args: [{log: {port: [1, 2], db: 'on'}, port: {port: 4, log: 4}}, {log: {port: 9, log: [1, 2]}, db: 3}], expected: {log: {port: 9, db: 'on', log: [1, 2]}, port: {port: 4, log: 4}, db: 3}}
  - {args: [{db: false}, {log: {port: 'on'}, db: [1, 2]}], expected: {db: [1, 2], log: {port: 'on'}}}
  - {args: [{port: [1, 2], log: {db: 'on'}}, {port: {log: false}}], expected: {port: {log: false}, log: {db: 'on'}}}
  - {args: [{log: [1, 2], port: [1, 2]}, {port: {port: 3}}], expected: {log: [1, 2], port: {port: 3}}}
  - {args: [{db: {log: false, db: [1, 2]}, log: {log: false, port: false}}, {db: {log: 'on', port: null}, port: 2}], expected: {db: {log: 'on', db: [1, 2]}, log: {log: false, port: false}, port: 2}}
  - {args: [{db: 8, port: 'on'}, {port: null}], expected: {db: 8}}
  - {args: [{port: {db: 6}, db: {db: [1, 2], log: 'on'}}, {db: null, port: 4}], expected: {port: 4}}
  - {args: [{log: 'on', db: false}, {log: [1, 2], db: 3}], expected: {log: [1, 2], db: 3}}
  - {args: [{port: 6}, {port: null, db: {log: 'on'}}], expected: {db: {log: 'on'}}}
  - {args: [{port: [1, 2]}, {log: [1, 2]}], expected: {port: [1, 2], log: [1, 2]}}
bugs:
  - id: absent-key
    function: merge_patch
    description: Removing a key that does not exist raises KeyError.
    fixed: result.pop(key, None)
    faulty: del result[key]
  - id: wrong-subtree
    function: merge_patch
    description: Applies a nested patch to the parent object instead of the key's value.
    fixed: result[key] = merge_patch(result.get(key), value)
    faulty: result[key] = merge_patch(result, value)
