(decorated_definition) @expand

; Its parameters are fixtures.
((function_definition name: (_) @name) @definition.function
 (#match? @name "^test") (#set! provided))

(function_definition
  name: (_) @name
  parameters: (_) @parameters
  return_type: (_)? @type
  body: (_) @body) @definition.function
(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(lambda parameters: (_)? @parameters) @function
(lambda body: (_) @return)
(return_statement (_) @return)
((yield (_) @return) (#set! via "yielded"))

(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @type) @definition.type
(function_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(class_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(type_parameter (type (constrained_type . (type) @name (type) @type) @type_parameter))

(assignment
  left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name
  type: (_)? @type
  right: (_)? @value) @definition.variable
(assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name)
  type: (_)? @type
  right: (_)? @value) @field

((for_statement left: (_) @name right: (_) @value) @local (#set! via "element"))
((for_in_clause left: (_) @name right: (_) @value) @local (#set! via "element") (#set! hoisted))
((with_item value: (as_pattern . (_) @value alias: (as_pattern_target (_) @name)) @local)
 (#set! via "entered"))
(except_clause value: (as_pattern . (_) @type alias: (as_pattern_target (_) @name)) @local)
((named_expression name: (_) @name value: (_) @value) @local (#set! scope "function"))
(case_pattern (dotted_name . (identifier) @name .) @local)
(keyword_pattern (dotted_name . (identifier) @name .) @local)
(splat_pattern (identifier) @name) @local
(as_pattern (case_pattern (class_pattern . (dotted_name) @type)) (identifier) @name) @local
(as_pattern (case_pattern) (identifier) @name) @local
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

[(import_statement) (import_from_statement)] @hook.import
[(global_statement) (nonlocal_statement)] @hook.outer
((call function: (identifier) @_callee) @hook.instance_test (#eq? @_callee "isinstance"))

(decorator [(identifier) (attribute)] @callee) @call
(call function: (_) @callee arguments: (_) @arguments) @call
(assignment left: (attribute) @target right: (_) @value) @flow
((assignment left: (subscript value: (_) @target) right: (_) @value) @flow (#set! slot "[]"))

(binary_operator left: [(identifier) (attribute) (call)] @operand operator: _ @operator)
(augmented_assignment left: [(identifier) (attribute)] @operand operator: _ @operator)
(comparison_operator . [(identifier) (attribute) (call)] @operand . ["==" "!=" "<" "<=" ">" ">="] @operator)
((comparison_operator ["in" "not in"] . [(identifier) (attribute) (call)] @operand) (#set! operator "in"))
((unary_operator "-" [(identifier) (attribute)] @operand) (#set! operator "negative"))
((unary_operator "~" (_) @operand) (#set! operator "~"))
((subscript value: (_) @operand) (#set! operator "[]"))
((assignment left: (subscript value: (_) @operand)) (#set! operator "[]="))
((delete_statement (subscript value: (_) @operand)) (#set! operator "del"))
([(for_statement right: (_) @operand) (for_in_clause right: (_) @operand)] (#set! operator "for"))
((with_item value: [(as_pattern . (_) @operand) (identifier) @operand (attribute) @operand (call) @operand])
 (#set! operator "with"))
((call function: (identifier) @operator arguments: (argument_list . [(identifier) (attribute) (call)] @operand .))
 (#any-of? @operator "len" "str" "repr" "iter" "next" "bool" "hash" "abs" "int" "reversed" "list" "tuple"
   "set" "sorted" "enumerate"))

(primary_expression/identifier) @use
(attribute) @use
(class_pattern . (dotted_name) @reference)
(generic_type . (identifier) @reference)
(type) @annotation
(type (string) @hook.quoted_type)
(comment) @comment
