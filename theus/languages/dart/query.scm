(import_specification) @hook.import
(library_export) @hook.export
(part_directive) @hook.part
(part_of_directive) @hook.part_of

(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition (mixin_application_class . (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(extension_type_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(extension_declaration name: (_) @name body: (_) @body) @definition.class
(extension_declaration class: (type_identifier) @hook.extension)
(extension_body) @scope
(type_alias (type_identifier) @name . (type_parameters)? . ["=" (formal_parameter_list)]) @definition.type
(superclass (type_identifier) @base . [(type_arguments) (mixins)])
(superclass (type_identifier) @base .)
[(interfaces (type_identifier) @base) (mixins (type_identifier) @base)
 (mixin_application (type_identifier) @base) (mixin_declaration (type_identifier) @base)]
(type_parameter . (type_identifier) @name (type_bound (type_identifier) @type)?) @type_parameter

; A body follows its signature, and a name stands for the type that is written before it.
((extension_declaration
   class: (type_identifier) @extends .
   (type_arguments)? . (nullable_type)? .
   body: (_ (method_signature (_ name: (_) @name)) @definition.method))
 (#not-match? @definition.method "^static") (#set! scope "file"))
((method_signature (operator_signature "operator" @name)) @definition.method (#set! naming "operator"))
((method_signature "static" (_ name: (_) @name)) @definition.method (#set! static))
([(method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  (declaration [(getter_signature name: (_) @name) (setter_signature name: (_) @name)])]
   @definition.method
 (#set! property))
((program [(getter_signature name: (_) @name) (setter_signature name: (_) @name)] @definition.function)
 (#set! property))
(_ (method_signature
     [(function_signature name: (_) @name @type (formal_parameter_list) @parameters)
      (getter_signature name: (_) @name @type)
      (setter_signature name: (_) @name (formal_parameter_list) @parameters)
      (operator_signature "operator" @name (formal_parameter_list) @parameters)]) @definition.method
   . (function_body) @body)
(declaration
  [(function_signature name: (_) @name @type (formal_parameter_list) @parameters)
   (getter_signature name: (_) @name @type)
   (setter_signature name: (_) @name)]) @definition.method
((_ (method_signature
      [(constructor_signature (formal_parameter_list) @name @parameters)
       (factory_constructor_signature (formal_parameter_list) @name @parameters)] @type)
      @definition.method
    . (function_body) @body)
 (#set! naming "constructor"))
((declaration
   [(constructor_signature (formal_parameter_list) @name @parameters)
    (constant_constructor_signature (formal_parameter_list) @name @parameters)
    (factory_constructor_signature (formal_parameter_list) @name @parameters)
    (redirecting_factory_constructor_signature (formal_parameter_list) @name @parameters)] @type)
   @definition.method
 (#set! naming "constructor"))
(program
  [(function_signature name: (_) @name @type (formal_parameter_list) @parameters)
   (getter_signature name: (_) @name @type)
   (setter_signature name: (_) @name (formal_parameter_list) @parameters)] @definition.function
  . (function_body) @body)
(program (function_signature name: (_) @name @type) @definition.function)
(lambda_expression
  parameters: (function_signature name: (_) @name @type (formal_parameter_list) @parameters)
  body: (_) @body) @definition.function
(function_expression parameters: (_) @parameters) @function

(enum_declaration name: (_) @type body: (_ (enum_constant name: (_) @name) @definition.constant))
(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]
                @value) @type) @definition.field
(program (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]
            @value @definition.variable) @type)
(representation_declaration name: (_) @name @type) @definition.field
(initialized_variable_definition name: (_) @name @type) @value @local
(initialized_variable_definition (initialized_identifier . (identifier) @name) @value) @local
(for_statement (for_loop_parts name: (_) @name @type) body: (_) @within) @local
(catch_parameters (identifier) @name) @local
(variable_pattern (identifier) @name @type) @local
(pattern_variable_declaration (_ (constant_pattern (identifier) @name))) @local
[(block) (for_statement) (switch_statement_case) (switch_expression_case)] @scope

(_ [(identifier) (selector) (unconditional_assignable_selector)] @callee
   . (selector (argument_part (arguments) @arguments)) @call)
(cascade_section (cascade_selector) @callee . (argument_part (arguments) @arguments) @call)
(new_expression [(type_identifier) (identifier)] @callee . (type_arguments)? . (arguments) @arguments) @call
(const_object_expression
  [(type_identifier) (identifier)] @callee . (type_arguments)? . (arguments) @arguments) @call
[(identifier) (identifier_dollar_escaped)] @use
[(label (identifier) @ignore) (combinator (identifier) @ignore) (import_specification (identifier) @ignore)
 (dotted_identifier_list (identifier) @ignore) (formal_parameter (identifier) @ignore)
 (super_formal_parameter (identifier) @ignore) (constructor_signature (identifier) @ignore)
 (constant_constructor_signature (identifier) @ignore) (factory_constructor_signature (identifier) @ignore)]
(type_identifier) @reference
[(comment) (documentation_comment)] @comment

((_ (identifier) @_platform . (selector (_ (identifier) @_environment))
    . (selector (_ (index_selector (string_literal) @env))))
 (#eq? @_platform "Platform") (#eq? @_environment "environment"))
((_ (selector (_ (identifier) @_reader))
    . (selector (argument_part (arguments . (argument (string_literal) @env)))))
 (#eq? @_reader "fromEnvironment"))
((const_object_expression (identifier) @_reader (arguments . (argument (string_literal) @env)))
 (#eq? @_reader "fromEnvironment"))
