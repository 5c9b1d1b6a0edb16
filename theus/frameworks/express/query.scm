((call_expression function: [(identifier) (member_expression)] @_maker) @read.router
 (#match? @_maker "(^express|^createApplication|Router)$"))
((new_expression constructor: [(identifier) (member_expression)] @_maker) @read.router
 (#match? @_maker "(^express|Router)$"))
((call_expression function: (call_expression function: (identifier) @_loader)) @read.router
 (#eq? @_loader "require"))
((call_expression function: (member_expression property: (_) @_name)) @call.route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "all"))
((call_expression function: (member_expression property: (_) @_name)) @call.mount
 (#eq? @_name "use"))
((arguments (identifier) @read.handed) (#any-of? @read.handed "app" "router"))
