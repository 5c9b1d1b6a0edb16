((call_expression function: (field_expression field: (_) @_name)) @call.built (#eq? @_name "uri"))
((call_expression function: (scoped_identifier) @_path) @call.request
 (#match? @_path "(^|::)Request::(get|post|put|patch|delete|head|options)$"))
