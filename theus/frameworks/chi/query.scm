((call_expression function: (selector_expression field: (_) @_name)) @call.route
 (#any-of? @_name
   "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Trace" "Connect"
   "Handle" "HandleFunc" "Method" "MethodFunc"))
((call_expression function: (selector_expression field: (_) @_name)) @call.group
 (#any-of? @_name "Route" "Group" "With"))
((call_expression function: (selector_expression field: (_) @_name)) @call.mount
 (#eq? @_name "Mount"))
((call_expression function: (selector_expression field: (_) @_name)) @read.router
 (#any-of? @_name "NewRouter" "NewMux"))
((qualified_type name: (_) @_name) @read.typed (#any-of? @_name "Router" "Mux"))
(return_statement (expression_list (func_literal) @read.returned))
