[(haskell) (ERROR)] @hook.module

((declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! prototype))
((declarations (signature names: (binding_list [(variable) @name (prefix_id (_) @name)])) @definition.function) (#set! prototype))
((class_declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! prototype))
((class_declarations (signature names: (binding_list [(variable) @name (prefix_id (_) @name)])) @definition.function)
 (#set! prototype))
((instance_declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! prototype))
(foreign_import signature: (signature name: (_) @name)) @definition.function
((function name: [(variable) @name (prefix_id (_) @name)]) @definition.function (#set! clause))
((function . (infix operator: (operator) @name) match: (_)) @definition.function (#set! clause))
((function . (infix operator: (infix_id (_) @name)) match: (_)) @definition.function (#set! clause))
((function parens: (_ (infix operator: [(operator) @name (infix_id (_) @name)])))
 @definition.function (#set! clause))
((declarations (bind name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! clause))
((class_declarations (bind name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! clause))
((instance_declarations (bind name: [(variable) @name (prefix_id (_) @name)]) @definition.function) (#set! clause))
((pattern_synonym (signature synonym: (constructor) @name)) @definition.function (#set! prototype))
(pattern_synonym (equation synonym: [
  (constructor) @name
  (apply function: (constructor) @name)
  (apply function: (apply function: (constructor) @name))
  (apply function: (apply function: (apply function: (constructor) @name)))
  (record constructor: (constructor) @name)
  (infix operator: (constructor_operator) @name)])) @definition.function

((declarations [(data_type name: (_) @name) (newtype name: (_) @name)] @definition.struct)
 (#set! naming "type"))
((declarations [(data_type (infix operator: (_) @name)) (newtype (infix operator: (_) @name))]
   @definition.struct) (#set! naming "type"))
([(type_synomym name: (_) @name) (type_family name: (_) @name) (data_family name: (_) @name)
  (type_synomym . (infix operator: (_) @name)) (type_family . (infix operator: (_) @name))]
 @definition.type (#set! naming "type"))
((class name: (_) @name) @definition.interface (#set! naming "type"))
((instance name: (_) @name @bases) @definition.class (#set! naming "instance") (#set! unbound))
(class context: (context context: [
  (apply constructor: (_) @base)
  (parens (apply constructor: (_) @base))
  (tuple (apply constructor: (_) @base))]))
((data_constructor constructor: [
  (prefix name: [(constructor) @name (prefix_id (_) @name)]) (record name: (_) @name)
  (infix operator: [(constructor_operator) @name (infix_id (_) @name)])]) @definition.constant)
([(newtype_constructor name: (_) @name) (gadt_constructor name: (_) @name)
  (gadt_constructor names: (_ (_) @name))] @definition.constant)
(field name: (field_name) @name) @definition.field

[(lambda) (alternative) (let_in) (do) (list_comprehension) (match guards: (_)) (bind binds: (_))]
  @scope
(pattern/variable) @hook.variable
(patterns (prefix_id (operator) @hook.variable))
(local_binds (bind name: (prefix_id (operator) @hook.variable)))
(as bind: (_) @hook.variable)
(field_pattern field: (field_name (variable) @hook.variable) !pattern)
(local_binds (bind name: (variable) @hook.variable))

(expression/apply function: [(variable) (constructor) (qualified) (prefix_id)] @callee) @call
(expression/infix operator: (_) @callee) @call
(left_section operator: (_) @callee) @call
(right_section . [(operator) (constructor_operator) (infix_id) (qualified)] @callee) @call
; Operators that apply or compose functions call them, and a statement runs its action.
((infix left_operand: [(variable) (constructor) (qualified)] @callee @call operator: (_) @_operator)
 (#any-of? @_operator "$" "$!" "." "<$>" "<$!>" ">>=" "=<<" ">>" ">=>" "<=<"))
((infix operator: (_) @_operator right_operand: [(variable) (constructor) (qualified)] @callee @call)
 (#any-of? @_operator "." ">>=" "=<<" ">>" ">=>" "<=<" "&" "<&>"))
(exp [(variable) (qualified)] @callee @call)
(bind expression: [(variable) (qualified)] @callee @call)

[(expression/variable) (constructor) (field_name) (expression/prefix_id)] @use
(qualified id: [(variable) (constructor)]) @use
[(name) (qualified id: (name))] @reference
(comment) @comment

((apply function: [(variable) (qualified)] @_reader argument: (literal (string) @env))
 (#match? @_reader "(^|\\.)(getEnv|lookupEnv|getEnvDefault)$"))
