((decorator (call_expression function: (identifier) @_name) @read.controller)
 (#eq? @_name "Controller"))
((decorator (call_expression function: (identifier) @_name) @read.module) (#eq? @_name "Module"))
((call_expression function: (member_expression property: (_) @_name)) @call.global_prefix
 (#eq? @_name "setGlobalPrefix"))
((call_expression function: (member_expression object: (identifier) @_owner)) @read.application
 (#eq? @_owner "NestFactory"))
((call_expression function: (member_expression object: (identifier) @_owner)) @read.tree
 (#eq? @_owner "RouterModule"))
((call_expression function: (member_expression property: (_) @_name)) @call.versioning
 (#eq? @_name "enableVersioning"))
