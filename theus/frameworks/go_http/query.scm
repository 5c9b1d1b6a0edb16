((call_expression function: (selector_expression field: (_) @_name)) @call.route
 (#any-of? @_name "Handle" "HandleFunc"))
((call_expression function: (selector_expression field: (_) @_name)) @read.router
 (#eq? @_name "NewServeMux"))
((qualified_type name: (_) @_name) @read.typed (#eq? @_name "ServeMux"))
((function_declaration result: (qualified_type) @read.result) (#eq? @read.result "http.Handler"))
((method_declaration result: (qualified_type) @read.result) (#eq? @read.result "http.Handler"))
