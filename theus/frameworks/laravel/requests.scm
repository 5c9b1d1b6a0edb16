((member_call_expression name: (name) @_name) @call.request
 (#match? @_name "^((get|post|put|patch|delete|options|head)(Json)?|json|call)$"))
((function_call_expression function: (name) @_name) @call.request
 (#match? @_name "^(get|post|put|patch|delete)(Json)?$"))
