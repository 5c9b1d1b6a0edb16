((call function: [(identifier) (attribute)] @_class) @read.router
 (#match? @_class "(Flask|Quart|Blueprint)$"))
((call function: (attribute attribute: (_) @_name)) @read.mount (#eq? @_name "register_blueprint"))
((decorator (call function: (attribute attribute: (_) @_name)) @read.route)
 (#any-of? @_name "route" "get" "post" "put" "patch" "delete"))
