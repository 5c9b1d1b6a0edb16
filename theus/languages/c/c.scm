; What C and C++ share. Declarations are taken apart in definitions.py.
(preproc_include) @hook.include
[(function_definition) (declaration) (field_declaration) (type_definition) (parameter_declaration)
 (preproc_def) (preproc_function_def)
 (struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @expand
(preproc_arg) @hook.macro_body
(preproc_params (identifier) @ignore)
[(compound_statement) (for_statement)] @scope

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(assignment_expression
  left: [(identifier) (field_expression) (subscript_expression)] @target
  operator: "=" right: [(identifier) (pointer_expression)] @value) @flow
(init_declarator value: (initializer_list) @hook.initializer_list)
(compound_literal_expression value: (initializer_list) @hook.initializer_list)
[(identifier) (field_expression)] @use
(type_identifier) @reference
(comment) @comment

((call_expression function: (_) @_reader arguments: (argument_list . (string_literal) @env))
 (#match? @_reader "^(std)?(::)?(secure_|g_|curl_|uv_os_|q)?getenv$"))
