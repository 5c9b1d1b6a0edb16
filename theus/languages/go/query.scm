(package_clause (package_identifier) @name) @namespace
(import_spec) @hook.import

(function_declaration
  name: (_) @name parameters: (_) @parameters result: (_)? @type body: (_)? @body)
  @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name parameters: (_) @parameters result: (_)? @type body: (_)? @body)
  @definition.method
((method_elem name: (_) @name parameters: (_) @parameters result: (_)? @type) @definition.method
 (#set! prototype))
(func_literal parameters: (_) @parameters result: (_)? @type) @function
(return_statement (expression_list . (_) @return))

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type) @body) @definition.interface
((type_spec
   name: (_) @name
   type: [
     (type_identifier) (qualified_type) (generic_type) (pointer_type) (slice_type) (array_type)
     (map_type) (channel_type) (function_type) (parenthesized_type)] @bases) @definition.type
 (#set! borrows))
(type_alias name: (_) @name type: (_) @type) @definition.type
((field_declaration_list) @definition.struct (#set! hidden))
((interface_type (method_elem)) @definition.interface (#set! hidden))
((field_declaration name: (_) @name type: (_) @type) @definition.field (#not-eq? @name "_"))
; An embedded type is a base, and also a field that bears its name.
(field_declaration !name type: (_) @base)
(field_declaration !name type: (_) @hook.embedded)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .))

(type_parameter_declaration name: (_) @name type: (_) @type) @type_parameter
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (type_identifier) @type_parameter)))
  (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @type_parameter))))])))

((var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.variable
 (#not-eq? @name "_"))
((const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.constant
 (#not-eq? @name "_"))
; A constant without a value repeats the first of its group.
((const_declaration
   . (const_spec type: (_) @type) (const_spec name: (identifier) @name !value) @definition.constant)
 (#not-eq? @name "_"))
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(function_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(method_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(func_literal result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @local))
(short_var_declaration left: (_) @name right: (_) @value) @local
(receive_statement left: (_) @name ":=" right: (_) @value) @local
((range_clause left: (expression_list . (identifier) @name) ":=" right: (_) @value) @local
 (#set! via "key"))
((range_clause left: (expression_list (_) . (identifier) @name) ":=" right: (_) @value) @local
 (#set! via "element"))
(type_switch_statement alias: (_)) @hook.type_switch
[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @scope

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @type) @call
; The keys of a struct's literal are its fields, not variables.
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type) (struct_type)]
  body: (literal_value (keyed_element . (literal_element (identifier) @ignore))))
(literal_element (literal_value (keyed_element . (literal_element (identifier) @ignore))))
(short_var_declaration left: (expression_list (identifier) @ignore))
(range_clause left: (expression_list (identifier) @ignore) ":=")
(_expression/identifier) @use
(selector_expression) @use
[(type_identifier) (qualified_type)] @reference
(comment) @comment

((call_expression
   function: (selector_expression) @_reader
   arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal)] @env))
 (#match? @_reader "^(os|syscall)\\.(Getenv|LookupEnv)$"))
