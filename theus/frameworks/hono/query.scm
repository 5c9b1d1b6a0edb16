((new_expression constructor: (_) @_maker) @read.router (#match? @_maker "Hono$"))
((call_expression function: (member_expression property: (_) @_name)) @call.mount
 (#eq? @_name "route"))
((call_expression function: (member_expression property: (_) @_name)) @call.base_path
 (#eq? @_name "basePath"))
((call_expression function: (member_expression property: (_) @_name)) @call.on (#eq? @_name "on"))
((call_expression function: (member_expression property: (_) @_name)) @call.openapi
 (#eq? @_name "openapi"))
((call_expression function: (identifier) @_name) @call.operation (#eq? @_name "createRoute"))
