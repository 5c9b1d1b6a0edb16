(call_expression . (simple_identifier)) @read.block
((call_expression (navigation_expression (navigation_suffix (simple_identifier) @_name))) @call.request
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options"))
