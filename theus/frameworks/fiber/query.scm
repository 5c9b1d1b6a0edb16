((call_expression function: (selector_expression field: (_) @_name)) @call.route
 (#any-of? @_name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Trace" "Connect" "All" "Add"))
((call_expression function: (selector_expression field: (_) @_name)) @call.group
 (#any-of? @_name "Group" "Route"))
((call_expression function: (selector_expression field: (_) @_name)) @call.mount
 (#any-of? @_name "Mount" "Use"))
((call_expression function: (selector_expression field: (_) @_name)) @read.router
 (#eq? @_name "New"))
((qualified_type name: (_) @_name) @read.typed (#any-of? @_name "App" "Router" "Group"))
