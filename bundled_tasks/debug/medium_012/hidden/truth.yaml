cases:
  - {args: [{}], expected: []}
  - {args: [{u1: []}], expected: [[u1]]}
  - {args: [{u2: [cy, cy], u1: []}], expected: [[u1], [u2]]}
  - {args: [{u2: [], u6: [ada, cy], u1: [ada, ''], u3: ['']}], expected: [[u1, u6], [u2], [u3]]}
  - {args: [{u3: [ada], u2: [Bo, dee], u7: [dee, ''], u6: [cy], u4: ['']}], expected: [[u2, u7], [u3], [u4], [u6]]}
  - {args: [{u5: [], u2: [eli, ada], u6: [''], u7: ['', bo], u4: []}], expected: [[u2], [u4], [u5], [u6], [u7]]}
  - {args: [{u2: [bo, dee], u6: [bo, ''], u7: ['', cy]}], expected: [[u2, u6], [u7]]}
  - {args: [{u5: [dee], u2: [eli, ''], u6: [dee, eli], u3: [eli, ada]}], expected: [[u2, u3, u5, u6]]}
  - {args: [{u4: [ada], u1: [dee, eli], u7: [bo], u3: [], u2: [eli, ada]}], expected: [[u1, u2, u4], [u3], [u7]]}
  - {args: [{u1: [cy], u2: [eli, dee], u3: [], u4: [eli, cy]}], expected: [[u1, u2, u4], [u3]]}
  - {args: [{u1: [dee], u4: [Bo], u6: [], u3: [Bo, dee], u5: []}], expected: [[u1, u3, u4], [u5], [u6]]}
  - {args: [{u6: [dee, bo], u3: [], u5: []}], expected: [[u3], [u5], [u6]]}
  - {args: [{u1: [], u5: [], u2: [dee], u3: [], u6: [eli]}], expected: [[u1], [u2], [u3], [u5], [u6]]}
  - {args: [{u7: [], u2: [ada], u5: [eli, ''], u4: [cy, ada]}], expected: [[u2, u4], [u5], [u7]]}
  - {args: [{u2: [bo], u7: [cy], u4: [eli]}], expected: [[u2], [u4], [u7]]}
  - {args: [{u4: [], u1: [], u7: [''], u6: [ada], u3: [ada]}], expected: [[u1], [u3, u6], [u4], [u7]]}
  - {args: [{u4: [bo], u2: ['', Bo], u3: [eli, dee], u5: [], u1: []}], expected: [[u1], [u2, u4], [u3], [u5]]}
bugs:
  - id: blank-handle
    function: link_accounts
    description: Links accounts that both list an empty handle.
    fixed: 'for handle in filter(None, listed):'
    faulty: 'for handle in listed:'
  - id: relinked-member
    function: link_accounts
    description: Re-parents the account instead of its root, which undoes its earlier link.
    fixed: parents[find_root(parents, account)] = root
    faulty: parents[account] = root
