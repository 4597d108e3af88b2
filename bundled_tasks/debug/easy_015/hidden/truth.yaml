cases:
  - {args: [''], expected: ''}
  - {args: [X], expected: x}
  - {args: [user_Name], expected: user_name}
  - {args: [sha256Sum], expected: sha256_sum}
  - {args: [ID], expected: id}
  - {args: [aB], expected: a_b}
  - {args: [_isURLToken], expected: _is_url_token}
  - {args: [_isDB], expected: _is_db}
  - {args: [_isURL], expected: _is_url}
  - {args: [getIdRowURL], expected: get_id_row_url}
  - {args: [getToken], expected: get_token}
  - {args: [getCount], expected: get_count}
  - {args: [getUtf8], expected: get_utf8}
  - {args: [_isCountId], expected: _is_count_id}
  - {args: [LoadCountRow], expected: load_count_row}
  - {args: [toDBIdCount], expected: to_db_id_count}
bugs:
  - id: split-acronym
    function: to_snake_case
    description: Joins the two acronym conditions with or, so acronyms split into single letters.
    fixed: ends_acronym = before.isupper() and after.islower()
    faulty: ends_acronym = before.isupper() or after.islower()
