(package_clause name: (_) @name body: (_) @body) @namespace
((package_clause name: (_) @name !body) @namespace (#set! nests))
(package_object name: (_) @name body: (_) @body) @namespace
(package_clause name: (_) @hook.package)
(import_declaration) @hook.import

(class_definition name: (_) @name body: (_)? @body) @definition.class
; A class without a body is all signature.
((class_definition name: (_) @name !body) @definition.class (#set! prototype))
(trait_definition name: (_) @name body: (_)? @body) @definition.interface
(enum_definition name: (_) @name body: (_)? @body) @definition.enum
(object_definition name: (_) @name body: (_)? @body) @definition.module
(full_enum_case name: (_) @name) @definition.class
(simple_enum_case name: (_) @name) @definition.constant
(given_definition name: (_) @name return_type: (_) @bases body: (with_template_body) @body)
  @definition.module
((given_definition !name return_type: (_) @bases body: (with_template_body) @body) @definition.module
 (#set! hidden))
(given_definition name: (_) @name return_type: (_) @type) @definition.variable
((instance_expression (template_body) @definition.class) (#set! hidden))
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @bases
  (template_body) @definition.class)
(extends_clause type: [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(type_definition name: (_) @name type: (_)? @type) @definition.type
(type_parameters name: (identifier) @type_parameter)
[(covariant_type_parameter name: (_) @type_parameter) (contravariant_type_parameter name: (_) @type_parameter)]

((function_definition name: (_) @name) @definition.function (#eq? @name "this") (#set! member "<new>"))
(extension_definition
  parameters: (parameters . (parameter type: (_) @extends))
  (function_definition name: (_) @name) @definition.function)
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body)
  @definition.function
(function_definition name: (_) @name parameters: (parameters) @parameters) @definition.function
(function_declaration name: (_) @name parameters: (parameters) @parameters) @definition.function
((function_declaration name: (_) @name return_type: (_)? @type) @definition.function
 (#set! prototype))
(function_definition !return_type body: (_) @return)
(lambda_expression parameters: (_) @parameters) @function
(extension_definition (function_definition name: (_) @hook.extension))

(class_parameter name: (_) @name type: (_) @type) @definition.field
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(val_definition pattern: [(identifiers) (tuple_pattern) (case_class_pattern) (infix_pattern)] @name)
  @definition.variable
(var_definition pattern: [(identifiers) (tuple_pattern)] @name) @definition.variable
(val_declaration name: (_) @name type: (_) @type) @definition.variable
(var_declaration name: (_) @name type: (_) @type) @definition.variable
(case_clause pattern: (_) @hook.pattern)
(enumerator . (_) @hook.pattern)
[(block) (indented_block) (case_clause) (for_expression)] @scope

(call_expression function: [(identifier) (field_expression)] @callee arguments: (_) @arguments) @call
(call_expression
  function: (generic_function function: [(identifier) (field_expression)] @callee)
  arguments: (_) @arguments) @call
(infix_expression operator: (_) @callee right: (_) @argument) @call
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @type) @call
(identifier) @use
[
  (field_expression value: (identifier) @hook.bare)
  (arguments (identifier) @hook.bare)
  (block (identifier) @hook.bare)
  (indented_block (identifier) @hook.bare)
  (parenthesized_expression (identifier) @hook.bare)
  (infix_expression left: (identifier) @hook.bare)
  (infix_expression right: (identifier) @hook.bare)
  (function_definition body: (identifier) @hook.bare)
  (val_definition value: (identifier) @hook.bare)
  (case_clause body: (identifier) @hook.bare)
  (match_expression value: (identifier) @hook.bare)
]
(field_expression field: (_) @hook.selection)
(field_expression field: (_) @ignore)
(import_declaration (identifier) @ignore)
(namespace_selectors (identifier) @ignore)
[(arrow_renamed_identifier (identifier) @ignore) (as_renamed_identifier (identifier) @ignore)]
(package_identifier (identifier) @ignore)
(package_object name: (_) @ignore)
(parameter name: (_) @ignore)
(binding name: (_) @ignore)
(arguments (assignment_expression left: (identifier) @ignore))
[(type_identifier) (stable_type_identifier)] @reference
[(comment) (block_comment)] @comment

((call_expression function: (_) @_reader arguments: (arguments . (string) @env))
 (#match? @_reader "^(sys\\.env(\\.(get|getOrElse|contains))?|System\\.getenv|(scala\\.util\\.)?Properties\\.envOr(Else|None))$"))
