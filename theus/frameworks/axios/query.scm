((call_expression function: (_) @_callee) @call.instance
 (#match? @_callee "^([\\w$]+\\.(create|extend|agent)|inject)$"))
((assignment_expression left: (member_expression) @_target) @read.default_base
 (#match? @_target "\\.defaults\\.baseURL$"))
; Any client is called in these ways, whichever library made it.
((call_expression
   function: [(member_expression property: (_) @_verb)
              (await_expression (member_expression property: (_) @_verb))]) @call.verb
 (#match? @_verb "^(\\$?(get|post|put|patch|delete|head|options)(Form)?|del|request)$"))
(call_expression
  function: [(identifier) (await_expression (identifier))]
  arguments: (arguments . [(object) (string) (template_string) (identifier)])) @call.direct
