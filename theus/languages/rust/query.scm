; Only macros are shared through the crate's namespace, so all else is `private` to its file.
[(use_declaration) (extern_crate_declaration)] @hook.use
(mod_item !body) @hook.module
(source_file) @hook.extension_traits
((mod_item name: (_) @name body: (_) @body) @definition.module (#set! private))

((function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
 @definition.function (#set! private))
((function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
 @definition.function (#set! private) (#set! prototype))
(closure_expression parameters: (_) @parameters return_type: (_)? @type) @function
(closure_expression body: (_) @return)
(function_item body: (block (_expression) @return .))
(function_item body: (block (expression_statement [(if_expression) (match_expression)] @return) .))
(return_expression (_) @return)
(macro_definition name: (_) @name ["{" "(" "["] @body) @definition.macro
((declaration_list (macro_definition name: (_) @name) @definition.macro) (#set! scope "file"))

((struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
 (#set! private))
((union_item name: (_) @name body: (_) @body) @definition.struct (#set! private))
((enum_item name: (_) @name body: (_) @body) @definition.enum (#set! private))
((trait_item name: (_) @name body: (_) @body) @definition.interface (#set! private))
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
((type_item name: (_) @name type: (_) @type) @definition.type (#set! private))
(associated_type name: (_) @name bounds: (_)? @type) @definition.type
(impl_item trait: (_)? @bases type: (_) @owner body: (_) @body) @extension
((impl_item trait: (_) body: (declaration_list (function_item name: (_) @name) @definition.function))
 (#set! conforms))
(impl_item) @hook.impl
(struct_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @definition.field))
(union_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @definition.field))
(enum_item name: (_) @type body: (enum_variant_list (enum_variant name: (_) @name) @definition.constant))
[(enum_variant body: (_)) (struct_item body: (ordered_field_declaration_list))] @hook.payload
((const_item name: (_) @name type: (_) @type value: (string_literal)? @value) @definition.constant
 (#not-eq? @name "_") (#set! private) (#set! hoisted))
((static_item name: (_) @name type: (_) @type) @definition.variable (#set! private) (#set! hoisted))
(type_parameter name: (_) @name) @type_parameter @type
(const_parameter name: (_) @name) @type_parameter

[(let_declaration) (let_condition) (for_expression) (match_arm)] @hook.pattern
(parameter pattern: (self)) @hook.receiver
[(block) (if_expression) (while_expression) (match_arm)] @scope

(call_expression
  function: [(identifier) (scoped_identifier) (field_expression)] @callee
  arguments: (_) @arguments) @call
(call_expression
  function: (generic_function function: (_) @callee type_arguments: (_) @type_arguments)
  arguments: (_) @arguments) @call
(struct_expression name: (_) @callee) @call
(macro_invocation) @hook.macro
(macro_rule right: (_) @hook.rule)

(_expression/identifier) @use
(_expression/scoped_identifier) @use
(field_expression) @use
(shorthand_field_initializer (identifier) @use)
((_pattern/identifier) @use (#match? @use "^[A-Z]"))
(_pattern/scoped_identifier) @use
(tuple_struct_pattern type: (_) @use)
((type_identifier) @reference (#not-eq? @reference "Self"))
(scoped_type_identifier) @reference
(_expression/scoped_identifier path: (_) @reference (#match? @reference "(^|::)[A-Z]\\w*$") (#not-eq? @reference "Self"))
(type_binding name: (_) @ignore)
[(line_comment !inner) (block_comment !inner)] @comment

((call_expression function: (scoped_identifier) @_reader arguments: (arguments . (string_literal) @env))
 (#match? @_reader "(^|::)(env|dotenvy?)::var(_os)?$"))
((macro_invocation macro: (_) @_reader (token_tree . (string_literal) @env))
 (#match? @_reader "(^|::)(option_)?env$"))
