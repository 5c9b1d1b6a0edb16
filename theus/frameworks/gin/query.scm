((call_expression function: (selector_expression field: (_) @_name)) @call.route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "Any" "Handle" "Match"))
((call_expression function: (selector_expression field: (_) @_name)) @call.static
 (#any-of? @_name "Static" "StaticFS" "StaticFile" "StaticFileFS"))
((call_expression function: (selector_expression field: (_) @_name)) @call.group
 (#eq? @_name "Group"))
((call_expression function: (selector_expression field: (_) @_name)) @call.chained
 (#any-of? @_name "Use" "With"))
((call_expression function: (selector_expression field: (_) @_name)) @read.router
 (#any-of? @_name "New" "Default"))
((qualified_type name: (_) @_name) @read.typed
 (#any-of? @_name "Engine" "RouterGroup" "IRouter" "IRoutes"))
((selector_expression field: (_) @_name) @read.root_group (#eq? @_name "RouterGroup"))
