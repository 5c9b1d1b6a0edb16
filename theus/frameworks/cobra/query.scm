((qualified_type name: (_) @_name) @read.command (#eq? @_name "Command"))
((call_expression function: (selector_expression field: (_) @_name)) @call.attach
 (#eq? @_name "AddCommand"))
((assignment_statement
   left: (expression_list . (selector_expression operand: (_) @command field: (_) @field) .)
   right: (_) @read.detail)
 (#any-of? @field "Use" "Short" "Run" "RunE"))
