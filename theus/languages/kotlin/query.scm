(package_header (identifier) @name) @namespace
(package_header) @hook.facade
(import_header) @hook.import

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration "enum" (type_identifier) @name (enum_class_body)? @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
; A class without a body is all signature.
((class_declaration (type_identifier) @name [(primary_constructor) (delegation_specifier)] .)
   @definition.class
 (#set! prototype))
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration) @hook.object
((companion_object (type_identifier) @name (class_body)? @body) @definition.class
 (#set! member "Companion"))
((companion_object "object" @name . [(class_body) (delegation_specifier) ":"]) @definition.class
 (#set! name "Companion"))
(companion_object "object" @name . (class_body) @body) @definition.class
(companion_object "object" @name . ":" (class_body) @body) @definition.class
(companion_object (type_identifier) @hook.companion)
((object_literal) @definition.class (#set! hidden))
((class_declaration (type_identifier) @bases (enum_class_body (enum_entry (class_body) @definition.class)))
 (#set! hidden))
(delegation_specifier [(user_type) @base (_ . (user_type) @base)])
(type_alias (type_identifier) @name "=" . (_) @type) @definition.type
(type_parameter (type_identifier) @name (user_type)? @type) @type_parameter

(function_declaration
  receiver: (_)? @extends (simple_identifier) @name (function_value_parameters) @parameters
  (function_body)? @body) @definition.function
(function_declaration (simple_identifier) @name ":" . (_) @type) @definition.function
((function_declaration (simple_identifier) @name [(function_value_parameters) (user_type) (nullable_type)] .)
   @definition.function
 (#set! prototype))
(function_declaration receiver: (_) @hook.receiver)
(function_declaration (function_body "=" . (_) @return))
((primary_constructor) @definition.method @parameters (#set! hidden) (#set! name "<new>"))
((secondary_constructor "constructor" @name (function_value_parameters) @parameters "{"? @body)
   @definition.method
 (#set! member "<new>"))
(anonymous_function (function_value_parameters) @parameters) @function
(lambda_literal (lambda_parameters)? @parameters) @function
(lambda_literal) @hook.lambda
(lambda_literal (statements (_) @return .))
[(getter) (anonymous_initializer)] @function
(setter (parameter_with_optional_type) @parameters) @function
[(getter) (setter)] @hook.accessor

(class_declaration
  (type_identifier) @type (enum_class_body (enum_entry (simple_identifier) @name) @definition.constant))
((class_parameter (binding_pattern_kind) (simple_identifier) @name ":" . (_) @type) @definition.field
 (#set! scope "class"))
; A plain parameter of the primary constructor is seen by the initializers in the class's body.
((class_parameter (simple_identifier) @name ":" . (_) @type) @field)
; An accessor on a line of its own is the property's sibling in this grammar.
((property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable
 . [(getter) (setter)] . [(getter) (setter)] @body)
((property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable
 . [(getter) (setter)] @body)
(property_declaration (variable_declaration (simple_identifier) @name) "=" . (_) @value)
  @definition.variable
(property_declaration (variable_declaration (simple_identifier) @name) (property_delegate) @value)
  @definition.variable
(property_declaration receiver: (_)? @extends (variable_declaration (simple_identifier) @name) @type)
  @definition.variable
(property_declaration (multi_variable_declaration) @name "=" . (_) @value) @local
((for_statement
   [(variable_declaration) (multi_variable_declaration)] @name . (_) @value
   . (control_structure_body) @within) @local
 (#set! via "element"))
(when_subject (variable_declaration) @name . (_) @value) @local
(catch_block (simple_identifier) @name . (user_type) @type) @local
((source_file
   (function_declaration (modifiers (visibility_modifier "private")) (simple_identifier) @name)
   @definition.function)
 (#set! private))
((source_file
   (property_declaration
     (modifiers (visibility_modifier "private")) (variable_declaration (simple_identifier) @name))
   @definition.variable)
 (#set! private))
[(control_structure_body) (when_expression) (catch_block)] @scope
(try_expression (statements) @scope)
(finally_block) @scope
[(check_expression) (type_test)] @hook.type_test

(call_expression
  . [(simple_identifier) (navigation_expression)] @callee
  . (call_suffix
      (type_arguments)? @type_arguments (value_arguments)? @arguments
      (annotated_lambda (lambda_literal) @argument)?)) @call
(infix_expression . (_) . (simple_identifier) @callee . (_) @argument) @call
(delegation_specifier (constructor_invocation (user_type) @type (value_arguments) @arguments) @call)
(constructor_delegation_call "super" @callee (value_arguments) @arguments) @call
[(navigation_expression) (directly_assignable_expression (navigation_suffix))] @hook.navigation
(callable_reference) @hook.callable
(simple_identifier) @use
(navigation_suffix (simple_identifier) @ignore)
(callable_reference (simple_identifier) @ignore)
(identifier (simple_identifier) @ignore)
(value_argument (simple_identifier) @ignore . "=")
(variable_declaration (simple_identifier) @ignore)
(parameter (simple_identifier) @ignore)
(class_parameter (simple_identifier) @ignore . ":")
(interpolated_identifier) @use
(user_type) @reference
[(line_comment) (multiline_comment)] @comment

((call_expression
   (navigation_expression) @_reader
   (call_suffix (value_arguments . (value_argument (string_literal . (string_content) @env .)))))
 (#match? @_reader "^((java\\.lang\\.)?System\\.getenv|providers\\.environmentVariable)$"))
((indexing_expression
   (call_expression) @_reader (indexing_suffix (string_literal . (string_content) @env .)))
 (#eq? @_reader "System.getenv()"))
