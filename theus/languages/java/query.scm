(package_declaration [(identifier) (scoped_identifier)] @name) @namespace
(import_declaration) @hook.import

(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
((object_creation_expression type: (_) @bases (class_body) @definition.class) (#set! hidden))
((enum_declaration name: (_) @bases body: (enum_body (enum_constant body: (_) @definition.class)))
 (#set! hidden))
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(type_parameter (type_identifier) @name (type_bound)? @type) @type_parameter

((method_declaration (modifiers "static") name: (_) @name) @definition.method (#set! static))
((method_declaration name: (_) @name !body) @definition.method (#set! prototype))
(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body)
  @definition.method
((constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)
   @definition.method
 (#set! member "<new>"))
((compact_constructor_declaration name: (_) @name body: (_) @body) @definition.method
 (#set! member "<new>"))
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
; A record's component is a field, and the method that reads it.
(record_declaration
  parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.method))
(record_declaration
  parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @field))
(lambda_expression parameters: (_) @parameters) @function
(lambda_expression body: (expression) @return)
(lambda_expression body: (block (return_statement (_) @return)))
(return_statement (lambda_expression) @return)

(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name) @definition.constant))
(field_declaration declarator: (variable_declarator name: (_) @name dimensions: (_)) @type)
  @definition.field
(local_variable_declaration declarator: (variable_declarator name: (_) @name dimensions: (_)) @type)
  @local
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
  @definition.field
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name))
  @definition.constant
(local_variable_declaration
  type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @local
((enhanced_for_statement type: (_) @type name: (_) @name value: (_) @value body: (_) @within) @local
 (#set! via "element"))
(resource type: (_) @type name: (_) @name value: (_) @value) @local
(catch_formal_parameter (catch_type) @type name: (_) @name) @local
(instanceof_expression right: (_) @type name: (_) @name) @local
(type_pattern . (_) @type (identifier) @name .) @local
(record_pattern_component . (_) @type (identifier) @name .) @local
[(block) (for_statement) (catch_clause) (try_with_resources_statement) (switch_block) (switch_rule)]
  @scope

(method_invocation object: (_)? @receiver name: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @type arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (super) @callee arguments: (_) @arguments) @call
(method_reference) @hook.method_reference
(primary_expression/identifier) @use
(field_access) @use
[(type_identifier) (scoped_type_identifier)] @reference
(marker_annotation name: (_) @reference)
(annotation name: (_) @reference)
[(line_comment) (block_comment)] @comment

((method_invocation
   object: (identifier) @_system name: (_) @_reader arguments: (argument_list . (string_literal) @env))
 (#eq? @_system "System") (#eq? @_reader "getenv"))
