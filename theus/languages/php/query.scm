(namespace_definition name: (_)? @name body: (_)? @body) @namespace
(namespace_use_clause) @hook.use
[(include_expression) (include_once_expression) (require_expression) (require_once_expression)]
  @hook.include

(class_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
((anonymous_class body: (_) @body) @definition.class (#set! hidden))
(base_clause [(name) (qualified_name) (relative_name)] @base)
(class_interface_clause [(name) (qualified_name) (relative_name)] @base)
((use_declaration [(name) (qualified_name) (relative_name)] @base) (#set! leads))
[(use_as_clause) (use_instead_of_clause)] @hook.adaptation

; A type may be in a docblock, so `@type` is a node from which both places are found.
((method_declaration name: (_) @name) @definition.method
 (#eq? @name "__construct") (#set! member "<new>"))
((method_declaration (static_modifier) name: (_) @name) @definition.method (#set! static))
((method_declaration name: (_) @name !body) @definition.method (#set! prototype))
(method_declaration name: (_) @name parameters: (_) @parameters @type body: (_)? @body)
  @definition.method
(function_definition name: (_) @name parameters: (_) @parameters @type body: (_) @body)
  @definition.function
(anonymous_function parameters: (_) @parameters @type) @function
(arrow_function parameters: (_) @parameters @type) @function
(property_hook parameters: (_)? @parameters) @function

(property_declaration (property_element name: (variable_name (name) @name)) @type) @definition.field
((property_promotion_parameter
   name: [(variable_name (name) @name) (by_ref (variable_name (name) @name))]) @type @definition.field
 (#set! scope "class"))
(const_declaration (const_element . (name) @name (_) @value .)) @definition.constant
(enum_case name: (_) @name) @type @definition.constant
((function_call_expression
   function: [(name) (qualified_name)] @_define
   arguments: (arguments . (argument (_ . (string_content) @name .)))) @definition.constant
 (#any-of? @_define "define" "\\define") (#match? @name "^\\w+$") (#set! scope "file"))
((assignment_expression
   left: (member_access_expression object: (variable_name) @receiver name: (name) @name)
   right: (_) @value) @field
 (#eq? @receiver "$this"))

(assignment_expression
  left: [(member_access_expression) (scoped_property_access_expression)] @target right: (_) @value) @flow
((assignment_expression left: (subscript_expression . (_) @target) right: (_) @value) @flow (#set! slot "[]"))
(member_call_expression name: [(variable_name) (binary_expression) (encapsed_string)]) @hook.computed_call

(assignment_expression left: (variable_name) @name @type right: (_) @value) @local
(reference_assignment_expression left: (variable_name) @name @type right: (_) @value) @local
(assignment_expression left: (list_literal) @name right: (_) @value) @local
(augmented_assignment_expression left: (variable_name) operator: "??=") @hook.default
(static_variable_declaration name: (_) @name @type value: (_)? @value) @local
(catch_clause type: (_) @type name: (_) @name) @local
(foreach_statement) @hook.foreach
(binary_expression left: (variable_name) operator: "instanceof") @hook.instanceof
((comment) @hook.variable (#match? @hook.variable "@var\\s[^\\n]*\\$"))

((function_call_expression function: (_) @callee arguments: (_) @arguments) @call
 (#not-eq? @arguments "(...)"))
((member_call_expression object: (_) @receiver name: (name) @callee arguments: (_) @arguments) @call
 (#not-eq? @arguments "(...)"))
(nullsafe_member_call_expression object: (_) @receiver name: (name) @callee arguments: (_) @arguments)
  @call
((scoped_call_expression name: (name) @callee arguments: (_) @arguments) @call
 (#not-eq? @arguments "(...)"))
(object_creation_expression . [(name) (qualified_name) (relative_name)] @type (arguments)? @arguments)
  @call
((object_creation_expression . (name) @hook.new_static) (#eq? @hook.new_static "static"))
(arguments (variadic_placeholder)) @hook.callable
(array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression)] .)
  . (array_element_initializer . [(string) (encapsed_string)] .) .) @hook.callable

(binary_expression operator: "instanceof" right: [(name) (qualified_name) (relative_name)] @reference)
(named_type) @reference
(attribute . (_) @reference)
[(primary_expression/name) (primary_expression/qualified_name) (primary_expression/relative_name)] @use
(argument [(name) (qualified_name)] @use .)
[(member_access_expression) (nullsafe_member_access_expression)] @use
[(class_constant_access_expression) (scoped_property_access_expression)] @use
(class_constant_access_expression . [(name) (qualified_name) (relative_name)] @use)
(scoped_call_expression scope: [(name) (qualified_name) (relative_name)] @use)
(scoped_property_access_expression scope: [(name) (qualified_name) (relative_name)] @use)
(comment) @comment

((function_call_expression
   function: (_) @_reader arguments: (arguments . (argument [(string) (encapsed_string)] @env)))
 (#any-of? @_reader "getenv" "\\getenv" "env"))
((subscript_expression . (variable_name) @_table . [(string) (encapsed_string)] @env)
 (#eq? @_table "$_ENV"))
