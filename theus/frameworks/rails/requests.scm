((call !receiver method: (identifier) @_verb arguments: (argument_list . (string))) @call.request
 (#any-of? @_verb "get" "post" "put" "patch" "delete" "head" "visit"))
