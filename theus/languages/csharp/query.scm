(namespace_declaration name: (_) @name body: (_) @body) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(using_directive) @hook.using
((using_directive "global" name: (_) @name . (_) @type .) @definition.type (#set! hidden))
((using_directive "global" @name !name) @value @definition.variable
 (#set! hidden) (#set! name "<**>"))

; A declaration without a body has its `;` for one, so that its signature is kept whole.
((class_declaration name: (_) @name [(declaration_list) ";"] @body) @definition.class
 (#set! naming "type"))
((class_declaration name: (_) @name (parameter_list) @parameters) @definition.class
 (#set! naming "type"))
((struct_declaration name: (_) @name [(declaration_list) ";"] @body) @definition.struct
 (#set! naming "type"))
((struct_declaration name: (_) @name (parameter_list) @parameters) @definition.struct
 (#set! naming "type"))
((record_declaration "struct" name: (_) @name) @definition.struct
 (#set! naming "type"))
((record_declaration name: (_) @name [(declaration_list) ";"] @body) @definition.class
 (#set! naming "type"))
((interface_declaration name: (_) @name [(declaration_list) ";"] @body) @definition.interface
 (#set! naming "type"))
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
((delegate_declaration name: (_) @name parameters: (_) @type) @definition.type
 (#set! prototype) (#set! naming "type"))
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(type_parameter name: (_) @name @type) @type_parameter
(extension_declaration (receiver_parameter type: (_) @owner) (extension_body) @body) @extension
(extension_declaration (receiver_parameter type: (_) @type name: (_) @name) @local)

; `void IBox.Open()` is reached only through the interface.
([(method_declaration (explicit_interface_specifier) name: (_) @name)
  (property_declaration (explicit_interface_specifier) name: (_) @name)] @definition.method
 (#set! unbound))
(explicit_interface_specifier) @hook.implementation
((method_declaration (modifier) @_static name: (_) @name) @definition.method
 (#eq? @_static "static") (#set! static))
((method_declaration (modifier) @_partial name: (_) @name !body) @definition.method
 (#eq? @_partial "partial") (#set! prototype))
((method_declaration name: (_) @name parameters: (parameter_list . (parameter (modifier) @_this)))
   @definition.method
 (#eq? @_this "this") (#set! extends))
(method_declaration
  returns: (_) @type name: (_) @name parameters: (_) @parameters
  [(block) (arrow_expression_clause) ";"] @body) @definition.method
(local_function_statement type: (_) @type name: (_) @name parameters: (_) @parameters body: (_) @body)
  @definition.function
((constructor_declaration
   name: (_) @name parameters: (_) @parameters [(block) (arrow_expression_clause) ";"] @body)
   @definition.method
 (#set! member "<new>"))
((destructor_declaration name: (_) @name body: (_) @body) @definition.method
 (#set! name "Finalize"))
((operator_declaration type: (_) @type "operator" @name parameters: (_) @parameters body: (_)? @body)
   @definition.method
 (#set! static) (#set! naming "operator"))
((conversion_operator_declaration
   "operator" @name type: (_) @type parameters: (_) @parameters body: (_)? @body) @definition.method
 (#set! static) (#set! naming "operator"))
((indexer_declaration
   type: (_) @type "this" @name parameters: (_) @parameters
   [(accessor_list) (arrow_expression_clause)] @body) @definition.method
 (#set! member "__indexed__") (#set! property))
((property_declaration type: (_) @type name: (_) @name [(accessor_list) (arrow_expression_clause)] @body)
   @definition.method
 (#set! property))
((event_declaration type: (_) @type name: (_) @name accessors: (_)? @body) @definition.method
 (#set! property))
(accessor_declaration ["set" "init" "add" "remove"] @hook.setter body: (_))
[(lambda_expression parameters: (_) @parameters)
 (anonymous_method_expression parameters: (_)? @parameters)] @function
(lambda_expression body: (_) @return)
(lambda_expression body: (block (return_statement (_) @return)))
(return_statement [(lambda_expression) (implicit_object_creation_expression)] @return)
(arrow_expression_clause [(lambda_expression) (implicit_object_creation_expression)] @return)

(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field))
(enum_declaration name: (_) @type body: (_ (enum_member_declaration name: (_) @name) @definition.constant))
((field_declaration (modifier) @_const
   (variable_declaration (variable_declarator name: (_) @name "=" (_) @value))) @definition.constant
 (#eq? @_const "const"))
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
  @definition.field
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
  @definition.field
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @name "=" (_) @value)) @local
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name)) @local)
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name)) @local)
(fixed_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name)) @local)
(local_declaration_statement
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name ("=" (_) @value)?)) @local)
((foreach_statement type: (_) @type left: (_) @name right: (_) @value body: (_) @within) @local
 (#set! via "element"))
((foreach_statement left: [(declaration_expression) (tuple_expression)] @name right: (_) @value body: (_) @within)
   @local
 (#set! via "element"))
(assignment_expression left: [(declaration_expression) (tuple_expression)] @name right: (_) @value) @local
(argument_list (argument (declaration_expression name: (identifier) @name) @type @local))
(catch_declaration type: (_) @type name: (_) @name) @local
(declaration_pattern name: (identifier) @name) @type @local
(recursive_pattern name: (identifier) @name) @type @local
((from_clause name: (_) @name (_) @value .) @local (#set! via "element"))
((join_clause name: (_) @name . (_) @value) @local (#set! via "element"))
(let_clause name: (_) @name (_) @value .) @local
(join_into_clause name: (_) @name) @local
[(block) (for_statement) (catch_clause) (using_statement) (fixed_statement) (switch_body)
 (switch_expression_arm) (query_expression)] @scope

(invocation_expression
  function: [(generic_name (type_argument_list) @type_arguments)
             (member_access_expression name: (generic_name (type_argument_list) @type_arguments))
             (member_binding_expression name: (generic_name (type_argument_list) @type_arguments))]
    @callee
  arguments: (_) @arguments) @call
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: [(identifier) (generic_name) (qualified_name)] @type arguments: (_)? @arguments)
  @call
(implicit_object_creation_expression (argument_list) @arguments) @type @call
(constructor_initializer ["base" "this"] @callee (argument_list) @arguments) @call
(lvalue_expression/identifier) @use
[(member_access_expression) (member_binding_expression)] @use
[(type/identifier) (type/generic_name) (type/qualified_name)] @reference
(member_access_expression expression: [(identifier) (generic_name)] @use)
(attribute) @reference
(initializer_expression (assignment_expression left: (identifier) @ignore))
(initializer_expression (assignment_expression left: (identifier) @hook.initialized))
(subpattern . (identifier) @ignore . ":")
[(comment) (documentation_comment)] @comment

((invocation_expression
   function: (member_access_expression name: (identifier) @_reader)
   arguments: (argument_list . (argument (string_literal) @env)))
 (#eq? @_reader "GetEnvironmentVariable"))
