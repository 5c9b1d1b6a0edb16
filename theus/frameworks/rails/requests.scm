((call !receiver method: (identifier) @_verb arguments: (argument_list . (string))) @read.request
 (#any-of? @_verb "get" "post" "put" "patch" "delete" "head" "visit"))
