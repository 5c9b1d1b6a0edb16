((function_declaration
   name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
   @definition.function
 (#set! own_this))
((generator_function_declaration
   name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
   @definition.function
 (#set! own_this))
(method_definition
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @definition.method
((function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
   @definition.function
 (#set! prototype))
((method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
   @definition.method
 (#set! prototype))
((abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
   @definition.method
 (#set! prototype))
((method_signature "static" name: (_) @name) @definition.method (#set! static))
((method_signature ["get" "set"] name: (_) @name) @definition.method (#set! property))
((abstract_method_signature ["get" "set"] name: (_) @name) @definition.method (#set! property))
((call_signature parameters: (_) @parameters return_type: (_)? @type) @definition.method
 (#set! member "<call>") (#set! prototype))
((construct_signature parameters: (_) @parameters type: (_)? @type) @definition.method
 (#set! member "<call>") (#set! prototype))
((index_signature type: (_) @type) @definition.field (#set! member "__indexed__"))
(arrow_function [parameter: (_) parameters: (_)] @parameters return_type: (_)? @type) @function
((function_expression parameters: (_) @parameters return_type: (_)? @type) @function (#set! own_this))
((generator_function parameters: (_) @parameters return_type: (_)? @type) @function (#set! own_this))
[(function_type) (constructor_type)] @scope

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant
(internal_module name: (_) @name body: (_) @body) @definition.module
(module name: (_) @name body: (_) @body) @definition.module
(type_alias_declaration name: (_) @name value: (object_type) @body) @definition.type
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
; A type that is written in place is a class without a name.
((object_type) @definition.interface (#set! hidden))

((public_field_definition "static" name: (_) @name) @definition.field (#set! static))
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(property_signature name: (_) @name type: (_)? @type) @definition.field
(required_parameter
  [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type
  value: (_)? @value) @field
(optional_parameter
  [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type) @field
(variable_declarator name: (_) @name type: (_) @type) @definition.variable
((required_parameter pattern: (this) @name type: (_) @type) @local (#set! name "<self>"))
(type_parameter name: (_) @name) @type @type_parameter
(infer_type . (type_identifier) @type_parameter)
(mapped_type_clause name: (_) @type_parameter)

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
[(type_identifier) (nested_type_identifier)] @reference
(type_query [(identifier) (member_expression)] @use)

([(parenthesized_expression (call_expression arguments: (arguments . (identifier) @hook.guard)))
  (unary_expression (call_expression arguments: (arguments . (identifier) @hook.guard)))
  (binary_expression (call_expression arguments: (arguments . (identifier) @hook.guard)))
  (ternary_expression condition: (call_expression arguments: (arguments . (identifier) @hook.guard)))])
