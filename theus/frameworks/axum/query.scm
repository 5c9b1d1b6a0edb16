((call_expression function: (scoped_identifier name: (_) @_name) @_path) @call.router
 (#any-of? @_name "new" "default") (#match? @_path "Router"))
((call_expression function: [
   (field_expression field: (_) @_name)
   (generic_function function: (field_expression field: (_) @_name))]) @call.link
 (#match? @_name
   "^(route|nest|merge|layer|with_state|fallback|clone|into_make_service|method_not_allowed)"))
((function_item (parameters (parameter type: (_) @_type) @read.parameter))
 (#match? @_type "^(\\w+::)*Router\\b"))
((function_item return_type: (_) @read.result) (#match? @read.result "Router"))
